#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::string step_text(const JointStep& step) {
    const std::string mask = step.name.empty() ? "" : " through " + step.name;
    switch (step.kind) {
        case JointStep::Kind::clip: return fmt::format("{} at {:.2f} s", step.name, step.time);
        case JointStep::Kind::frozen_pose: return "a frozen pose";
        case JointStep::Kind::rest_pose: return "the rest pose";
        case JointStep::Kind::overlay: return "laid over" + mask;
        case JointStep::Kind::additive: return "added" + mask;
        case JointStep::Kind::inertialization: return "inertia from the last pose";
    }
    return {};
}

class ExplainPanel : public Panel {
    void draw(Workbench& bench) override {
        const Actor& actor = bench.actor();
        const Skeleton& skeleton = actor.description().skeleton;
        const int joint = bench.look.joint;
        if (joint < 0 || joint >= skeleton.joint_count()) {
            return paragraph("Click the character, or a joint in the Joints panel, to see what placed it.");
        }
        title(skeleton.names[joint]);
        const glm::vec3 position = actor.joint_position(joint);
        figure("World", fmt::format("{:.3f}, {:.3f}, {:.3f} m", position.x, position.y, position.z));

        int number = 0;
        heading("Blended, in order");
        for (const JointStep& step : explain_joint(actor.instance, joint)) {
            const bool is_clip = step.kind == JointStep::Kind::clip;
            meter(fmt::format("{}. {}", ++number, step_text(step)), step.weight, fmt::format("{:.2f}", step.weight),
                  is_clip ? colour::series(clip_colour(bench, step.name)) : colour::dim);
            tooltip(is_clip ? "Its weight in its blend" : "How much applies at this joint, with any mask");
        }
        heading("Then corrected");
        const std::vector<Correction> corrections = explain_corrections(actor.instance, joint);
        if (corrections.empty()) text("No IK moves it.", colour::dim);
        for (const Correction& correction : corrections) {
            meter(fmt::format("{}. {}", ++number, correction.name), correction.weight,
                  fmt::format("{}, {:.1f}°", length_text(correction.distance), correction.angle * 180.0f / pi),
                  colour::warning);
            tooltip(fmt::format("How far it moved and turned its end joint, at weight {:.2f}", correction.weight));
        }

        int parent = skeleton.parents[joint];
        while (parent != no_joint && skeleton.hidden[parent]) parent = skeleton.parents[parent];
        if (parent == no_joint) return;
        heading("And carried by");
        if (list_row(skeleton.names[parent], false, colour::accent)) bench.look.joint = parent;
    }
};

}  // namespace

std::unique_ptr<Panel> panels::explain() {
    return std::make_unique<ExplainPanel>();
}

}  // namespace sinew::viewer
