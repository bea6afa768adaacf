// The sections of Set-up that are forms for one part of the character file.

#include "analysis/analysis.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/spec_form.h"
#include "app/viewer/picking.h"
#include "app/viewer/workbench.h"
#include "sinew/attachment.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

SpecForm form_for(const Workbench& bench, std::vector<std::string_view> skipped = {}) {
    const auto choices = [&description = bench.description()](std::string_view field) {
        if (field == "name") return std::vector<std::string>();
        if (field == "weight_parameter") return names_of(description.graph.parameters);
        return field == "weight_channel" ? description.skeleton.channel_names : description.skeleton.names;
    };
    return {choices, std::move(skipped)};
}

/// The selected joint, or else the hips or the root.
int starting_joint(const Workbench& bench) {
    return bench.look.joint >= 0 ? bench.look.joint : std::max(bench.description().body.hips, 0);
}

/// Each item's form under its name, with a cross to remove it.
template <class Spec>
void draw_items(Workbench& bench, std::vector<Spec>& items, const std::string& noun, const auto& form_of) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Id id(index);
        const NameScope scope(items[index].name);
        heading(items[index].name);
        if (form_of(items[index]).draw(items[index])) bench.editor.changed("edit " + noun);
        if (!button("Delete")) continue;
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
        bench.editor.changed("delete " + noun);
    }
}

class BodyPanel : public Panel {
    void draw(Workbench& bench) override {
        const std::shared_ptr<const Analysis> analysis = bench.project().analysis;
        if (!analysis) return paragraph("A pack's body map is fixed.");
        // Every change measures all the clips again, so a drag waits until it is let go.
        if (!is_edited_)
            shown_ = bench.document().body.legs.empty() ? with_detected(*analysis, bench.document().body)
                                                        : bench.document().body;
        is_edited_ |=
            form_for(bench, {"joints", "arm_spacing", "hips", "spine", "neck", "head", "arms", "legs"}).draw(shown_);
        is_edited_ |= form_for(bench, {"joints", "arm_spacing", "scale", "facing", "kind"}).draw(shown_);
        if (is_edited_ && !ImGui::IsAnyItemActive()) state(bench, *analysis);

        ImGui::SameLine();
        BodySpec& body = bench.editor.document().body;
        if (!button("Detect again", "Forgets the body map, the facing and the scale")) return;
        body = {.joints = body.joints, .arm_spacing = body.arm_spacing};
        bench.editor.changed("detect the body again");
    }

    /// `body`, with the map that is in use.
    static BodySpec with_detected(const Analysis& analysis, BodySpec body) {
        copy_map(describe_body(analysis), body);
        return body;
    }

    static void copy_map(const BodySpec& from, BodySpec& to) {
        std::tie(to.hips, to.spine, to.neck, to.head, to.arms, to.legs) =
            std::tie(from.hips, from.spine, from.neck, from.head, from.arms, from.legs);
    }

    /// A map that was left alone stays detected, so that a new facing can swap its sides.
    void state(Workbench& bench, const Analysis& analysis) {
        BodySpec& body = bench.editor.document().body;
        if (body.legs.empty() && with_detected(analysis, shown_) == shown_) copy_map(body, shown_);
        body = shown_;
        bench.editor.changed("edit the body");
        is_edited_ = false;
    }

    BodySpec shown_;
    bool is_edited_ = false;
};

class FeetPanel : public Panel {
    void draw(Workbench& bench) override {
        PostSpec& post = bench.editor.document().post;
        const bool is_switched = toggle("Lock feet", post.lock_feet, "Holds a planted foot where it landed");
        if (SpecForm().draw(post.feet) || is_switched) bench.editor.changed("edit the feet");
    }
};

class GoalsPanel : public Panel {
    void draw(Workbench& bench) override {
        std::vector<GoalSpec>& goals = bench.editor.document().post.goals;
        if (button("Add a goal", "It ends at the selected joint")) add_goal(bench, goals);
        if (goals.empty())
            paragraph("hand_left, hand_right and look are there with no set-up, as far as the body has those parts.");
        draw_items(bench, goals, "goal", [&](const GoalSpec& goal) {
            if (goal.kind == GoalKind::two_bone) return form_for(bench, {"limits", "iterations", "most_turn"});
            if (goal.kind == GoalKind::chain) return form_for(bench, {"pole", "softness", "most_turn"});
            return form_for(bench, {"pole", "softness", "limits", "iterations"});
        });
    }

    void overlay(Workbench& bench, const DrawList& list, const Rect& view) override {
        for (const GoalSpec& goal : bench.document().post.goals)
            mark_point(transform_point(to_affine(bench.actor().placement()), goal.target), goal.name, view, list.camera,
                       colour::good);
    }

    static void add_goal(Workbench& bench, std::vector<GoalSpec>& goals) {
        const Description& description = bench.description();
        const bool has_arm = !description.body.arms.empty() && description.body.arms[0].wrist != no_joint;
        const int end = bench.look.joint < 0 && has_arm ? description.body.arms[0].wrist : starting_joint(bench);
        GoalSpec goal{.name = unique_name("goal", names_of(goals)),
                      .target = bench.actor().model_pose[end].translation(),
                      .weight = 1.0f};
        for (int joint = end; joint != no_joint && goal.joints.size() < 3; joint = description.skeleton.parents[joint])
            goal.joints.insert(goal.joints.begin(), description.skeleton.names[joint]);
        if (goal.joints.size() < 3) goal.kind = GoalKind::look_at;
        goals.push_back(std::move(goal));
        bench.editor.changed("add goal");
    }
};

class AttachPointsPanel : public Panel {
    void draw(Workbench& bench) override {
        std::vector<AttachPointSpec>& points = bench.editor.document().post.attach_points;
        if (button("Add a point", "On the selected joint")) {
            points.push_back(
                {unique_name("point", names_of(points)), bench.description().skeleton.names[starting_joint(bench)]});
            bench.editor.changed("add attach point");
        }
        if (points.empty())
            paragraph("The points in the picture are there with no set-up. One of the same name replaces it.");
        draw_items(bench, points, "attach point", [&](const AttachPointSpec&) { return form_for(bench); });
    }

    void overlay(Workbench& bench, const DrawList& list, const Rect& view) override {
        const Actor& actor = bench.actor();
        const Character& character = actor.instance.character();
        for (int index = 0; index < attach_point_count(character); ++index) {
            const AttachPointId point{index};
            const Affine model_from_point = sinew::model_from_point(character, actor.model_pose, point);
            mark_point((to_affine(actor.placement()) * model_from_point).translation(),
                       attach_point_name(character, point), view, list.camera, colour::good);
        }
    }
};

}  // namespace

std::unique_ptr<Panel> panels::body() {
    return std::make_unique<BodyPanel>();
}

std::unique_ptr<Panel> panels::feet() {
    return std::make_unique<FeetPanel>();
}

std::unique_ptr<Panel> panels::goals() {
    return std::make_unique<GoalsPanel>();
}

std::unique_ptr<Panel> panels::attach_points() {
    return std::make_unique<AttachPointsPanel>();
}

}  // namespace sinew::viewer
