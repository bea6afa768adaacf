// The sections of Set-up for lean, twist joints and springs, with switches to compare each on and off.

#include "app/scene/spring_view.h"
#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/spec_form.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// One item's form at a time, as a VRM file may have a hundred. Returns whether the list changed.
template <class Spec>
bool draw_chosen(std::vector<Spec>& items, int& chosen, const char* noun, const SpecForm& form, const auto& label_of) {
    if (items.empty()) return false;
    const Id id(noun);
    const NameScope scope(noun);
    std::vector<std::string> labels;
    labels.reserve(items.size());
    for (const Spec& item : items) labels.push_back(label_of(item));
    chosen = std::min(chosen, static_cast<int>(items.size()) - 1);
    std::string label = labels[chosen];
    heading(noun);
    if (name_choice(noun, label, labels)) chosen = index_of(labels, label);
    const bool changed = form.draw(items[chosen]);
    if (!button("Delete")) return changed;
    items.erase(items.begin() + chosen);
    return true;
}

class MotionPanel : public Panel {
    void draw(Workbench& bench) override {
        heading("Compare");
        setting_toggle(bench, "Lean", setting::body_lean, true, "Tilts into turns, starts and stops");
        setting_toggle(bench, "Stride warping", setting::warping, true,
                       "Changes the length of the steps more than their rate");
        setting_toggle(bench, "Starts, stops, pivots and turns", setting::manoeuvres, true,
                       "Plays the clips for these, if there are any");
        setting_toggle(bench, "Springs", setting::spring_bones, true, "Swings hair, tails, ears and cloth");
        setting_toggle(bench, "Twist joints", setting::twist_joints, true, "And a VRM file's other constraints");

        PostSpec& post = bench.editor.document().post;
        if (post.lean) {
            heading("Lean");
            if (SpecForm().draw(*post.lean)) bench.editor.changed("edit the lean");
        }
        const SpecForm form{[&bench](std::string_view) { return bench.description().skeleton.names; }};
        const auto joint_of = [](const ConstraintSpec& constraint) { return constraint.joint; };
        if (post.constraints && draw_chosen(*post.constraints, constraint_, "Constraint", form, joint_of))
            bench.editor.changed("edit constraint");
    }

    int constraint_ = 0;
};

class SpringsPanel : public Panel {
    void draw(Workbench& bench) override {
        std::optional<SpringsSpec>& springs = bench.editor.document().post.springs;
        {
            const Disabled disabled(bench.look.joint < 0);
            if (button("Add a chain", "From the selected joint down"))
                add_chain(bench, springs ? *springs : springs.emplace());
            ImGui::SameLine();
            if (button("Add a collider", "On the selected joint"))
                add_collider(bench, springs ? *springs : springs.emplace());
        }
        if (!springs) return paragraph("Nothing that swings was found. Select a joint to add a chain there.");

        const SpecForm form{[&](std::string_view field) {
            if (field == "name") return std::vector<std::string>();
            return field == "colliders" ? names_of(springs->colliders) : bench.description().skeleton.names;
        }};
        const auto top_of = [](const ChainSpec& chain) {
            return chain.joints.empty() ? "(empty)" : chain.joints.front();
        };
        if (draw_chosen(springs->chains, chain_, "Chain", form, top_of)) bench.editor.changed("edit chain");
        const auto name_of = [](const ColliderSpec& collider) { return collider.name; };
        if (!draw_chosen(springs->colliders, collider_, "Collider", {form.choices, {"name"}}, name_of)) return;
        const std::vector<std::string> names = names_of(springs->colliders);
        for (ChainSpec& chain : springs->chains)
            std::erase_if(chain.colliders, [&names](const std::string& name) { return index_of(names, name) < 0; });
        bench.editor.changed("edit collider");
    }

    void decorate(const Workbench& bench, DrawList& list) override { draw_springs(bench.actor(), list); }

    void add_chain(Workbench& bench, SpringsSpec& springs) {
        const Skeleton& skeleton = bench.description().skeleton;
        ChainSpec chain{.stiffness = 0.3f,
                        .gravity = {0.0f, -0.08f, 0.0f},
                        .drag = 0.01f,
                        .damping = 0.15f,
                        .colliders = names_of(springs.colliders),
                        .whole_bones = true};
        for (int joint = bench.look.joint; joint < skeleton.joint_count();
             joint = static_cast<int>(std::ranges::find(skeleton.parents, joint) - skeleton.parents.begin()))
            chain.joints.push_back(skeleton.names[joint]);
        if (chain.joints.size() == 1) chain.tip = {0.0f, -0.05f * bench.description().body.height, 0.0f};
        chain_ = static_cast<int>(springs.chains.size());
        springs.chains.push_back(std::move(chain));
        bench.editor.changed("add chain");
    }

    void add_collider(Workbench& bench, SpringsSpec& springs) {
        const std::string& joint = bench.description().skeleton.names[bench.look.joint];
        const std::string name = unique_name(joint, names_of(springs.colliders));
        collider_ = static_cast<int>(springs.colliders.size());
        springs.colliders.push_back({.name = name, .joint = joint, .radius = 0.05f * bench.description().body.height});
        for (ChainSpec& chain : springs.chains) chain.colliders.push_back(name);
        bench.editor.changed("add collider");
    }

    int chain_ = 0;
    int collider_ = 0;
};

}  // namespace

std::unique_ptr<Panel> panels::motion() {
    return std::make_unique<MotionPanel>();
}

std::unique_ptr<Panel> panels::springs() {
    return std::make_unique<SpringsPanel>();
}

}  // namespace sinew::viewer
