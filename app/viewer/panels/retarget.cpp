#include <algorithm>
#include <cfloat>
#include <set>

#include <fmt/core.h>

#include "analysis/analysis.h"
#include "analysis/clip_source.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/spec_form.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "project/built_clips.h"
#include "project/queries.h"
#include "sinew/maths.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// Those whose lack of a source shows: a twist joint or a face can stay at rest unnoticed.
std::set<int> main_joints(const BodyMap& body) {
    std::set<int> joints{body.hips, body.head};
    joints.insert(body.spine.begin(), body.spine.end());
    for (const Arm& arm : body.arms) joints.insert({arm.shoulder, arm.elbow, arm.wrist});
    for (const Leg& leg : body.legs) joints.insert({leg.hip, leg.knee, leg.ankle});
    joints.erase(no_joint);
    return joints;
}

std::string source_of(const RetargetMap& map, const std::string& target) {
    const auto pair = std::ranges::find(map.pairs, target, &JointPairSpec::target);
    return pair == map.pairs.end() ? "" : pair->source;
}

class RetargetPanel : public Panel {
    void draw(Workbench& bench) override {
        const Analysis* analysis = bench.project().analysis.get();
        if (!analysis || analysis->retarget_maps.empty()) {
            return paragraph(
                "Every clip was made for this skeleton, so nothing is retargeted. "
                "To bring in another skeleton's, choose File, then Add clips.");
        }
        const RetargetMap& map = choose_map(analysis->retarget_maps);
        const Skeleton& skeleton = analysis->skeleton;
        const std::set<int> needed = main_joints(analysis->body);
        const auto is_unmapped = [&](int joint) { return source_of(map, skeleton.names[joint]).empty(); };
        const auto gaps = static_cast<std::size_t>(std::ranges::count_if(needed, is_unmapped));
        draw_adjustments(bench);
        toggle("Show source", shows_source_, "The clip on its own skeleton, beside the model");
        ImGui::SameLine();
        toggle("Unmapped", unmapped_only_, "Lists only the joints that nothing drives");
        ImGui::SameLine();
        draw_text(reserve(ImGui::GetFrameHeight()), fmt::format("{}, scale {:.2f}", counted(gaps, "gap"), map.scale),
                  {gaps > 0 ? colour::warning : colour::dim, Align::right});
        tooltip("A gap is a main joint that nothing drives. The scale applies to strides and hip height.");

        std::vector<int> rows;
        for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
            if (!skeleton.hidden[joint] && (!unmapped_only_ || is_unmapped(joint))) rows.push_back(joint);
        }
        if (!begin_table("map", {{"This model's joint", -1}, {"is driven by", -1}, {"", 16}})) return;
        for_visible_rows(rows.size(), [&](int row) { draw_row(bench, map, rows[row], needed.contains(rows[row])); });
        ImGui::EndTable();
    }

    /// Each change retargets every clip again, so a drag waits until it is let go.
    void draw_adjustments(Workbench& bench) {
        if (!is_adjusted_) body_ = bench.document().body;
        is_adjusted_ |= slider("Arm spacing", body_.arm_spacing, {-20.0f, 40.0f, "%.0f°"},
                               "Holds the arms away from a broad chest");
        if (const int joint = bench.look.joint; joint < 0) {
            text("Select a joint to turn it in the reference pose.", colour::dim);
        } else {
            const std::string& name = bench.description().skeleton.names[joint];
            auto spec = std::ranges::find(body_.joints, name, &JointSpec::name);
            if (spec == body_.joints.end()) spec = body_.joints.insert(spec, {name});
            is_adjusted_ |= SpecForm{.skipped = {"name", "translation"}}.draw(*spec);
            std::erase(body_.joints, JointSpec{name});
        }
        if (!is_adjusted_ || ImGui::IsAnyItemActive()) return;
        bench.editor.document().body = body_;
        bench.editor.changed("adjust retargeting");
        is_adjusted_ = false;
    }

    void decorate(const Workbench& bench, DrawList& list) override {
        const Actor& actor = bench.actor();
        const std::vector<PlayingClip> playing = playing_clips(actor.instance);
        if (!shows_source_ || playing.empty() || bench.project().is_pack() || actor.description().body.legs.size() < 2)
            return;
        const PlayingClip heaviest = std::ranges::max(playing, {}, &PlayingClip::weight);
        const int clip = clip_index(bench.project(), actor.instance.character().name(heaviest.clip));
        if (clip < 0) return;
        const ClipRecipe& recipe = bench.project().built_clips->clips[clip]->recipe;
        const ClipSource& source = *bench.project().analysis->clips[recipe.source].source;
        const auto is_turned = [](const ClipSpec& step) { return step.mirror || step.reverse || step.additive; };
        if (!source.own_rig || source.own_rig->body.legs.size() < 2 || std::ranges::any_of(recipe.steps, is_turned))
            return;

        const AnalysedRig& rig = *source.own_rig;
        std::vector<Transform> local(rig.skeleton.joint_count());
        source.own_raw->sample(clip_facts(bench.project(), clip)->range.x + heaviest.time, local);
        Figure bones{.skeleton = &rig.skeleton};
        rig.stage(local, bones.model_pose);

        // The model's clip has had its travel and heading taken out, so the source is stood over the same hips.
        const auto hips_of = [](const BodyMap& body, std::span<const Affine> pose) {
            const glm::vec3 left = pose[body.legs[0].hip].translation();
            const glm::vec3 right = pose[body.legs[1].hip].translation();
            return to_affine(Placement{0.5f * (left + right) * glm::vec3(1, 0, 1), heading_of(left - right)});
        };
        const glm::vec3 aside =
            0.55f * actor.height() * unit_or(glm::cross(list.camera.target - list.camera.eye, up_axis), left_axis);
        const Transform resized{.scale = glm::vec3(bench.project().analysis->rig->leg_length / rig.leg_length)};
        bones.world_from_model = to_affine(Transform{aside}) * to_affine(actor.placement()) *
                                 hips_of(actor.description().body, actor.model_pose) * to_affine(resized) *
                                 inverse(hips_of(rig.body, bones.model_pose));
        list.figures.push_back(std::move(bones));
        list.labels.push_back({actor.position() + aside + actor.height() * up_axis, "Source"});
        list.camera.eye += 0.5f * aside;
        list.camera.target += 0.5f * aside;
    }

    const RetargetMap& choose_map(const std::vector<RetargetMap>& maps) {
        std::vector<std::string> files;
        files.reserve(maps.size());
        for (const RetargetMap& map : maps) {
            files.push_back(unique_name(std::filesystem::path(map.file).filename().string(), files));
        }
        if (std::ranges::count(files, file_) == 0) file_ = files.front();
        caption("Skeleton of");
        name_choice("Skeleton", file_, files);
        return maps[std::ranges::find(files, file_) - files.begin()];
    }

    static void draw_row(Workbench& bench, const RetargetMap& map, int joint, bool is_needed) {
        const std::string& target = bench.project().analysis->skeleton.names[joint];
        std::string source = source_of(map, target);
        const ImU32 ink = !source.empty() ? colour::text : is_needed ? colour::warning : colour::dim;
        ImGui::TableNextRow();
        next_cell();
        const Rect name = reserve(ImGui::GetFrameHeight());
        if (hot_spot("joint", name)) bench.look.joint = joint;
        if (!draw_text(name, target, {bench.look.joint == joint ? colour::accent : ink})) tooltip(target);

        // A correction for another skeleton's joint of this name is left alone.
        std::vector<JointPairSpec>& corrections = bench.editor.document().retarget;
        const auto is_own = [&](const JointPairSpec& pair) {
            return pair.target == target &&
                   (pair.source.empty() || std::ranges::count(map.source_joints, pair.source) > 0);
        };
        next_cell();
        const NameScope scope(target);
        const bool is_chosen =
            name_choice("Source", source, map.source_joints, is_needed ? "nothing: a gap" : "at rest");
        next_cell();
        const bool is_reset = std::ranges::any_of(corrections, is_own) && remove_button("Back to the automatic choice");
        if (!is_chosen && !is_reset) return;
        std::erase_if(corrections, is_own);
        if (is_chosen) corrections.push_back({target, source});
        bench.editor.changed("edit retarget map");
    }

    std::string file_;
    BodySpec body_;
    bool is_adjusted_ = false;
    bool shows_source_ = true;
    bool unmapped_only_ = false;
};

}  // namespace

std::unique_ptr<Panel> panels::retarget() {
    return std::make_unique<RetargetPanel>();
}

}  // namespace sinew::viewer
