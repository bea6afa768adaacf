#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/graph_spec.h"
#include "sinew/instance.h"
#include "sinew/modifier.h"

// What tools and traces read from an instance. These allocate. Specs are those of `character.description()`,
// and are found by address: a copy will not do.
namespace sinew {

/// `Instance::playing_clips`, however many there are.
[[nodiscard]] std::vector<PlayingClip> playing_clips(const Instance& instance);

struct GaitView {
    float phase = 0.0f;   ///< In [0, 1); 0 at a left foot-down.
    float period = 0.0f;  ///< The blended stride's, as last played; 0 before any.
};

[[nodiscard]] GaitView inspect_gait(const Instance& instance);

struct TransitionView {
    bool starts_here = false;      ///< It leaves the current state.
    std::vector<bool> conditions;  ///< Whether each holds.
    bool waits_for_exit = false;
};

struct MachineView {
    int current = 0;
    std::vector<float> weights;   ///< By state. A frozen pose counts for the state it came from.
    int transition = -1;          ///< The one under way, or -1.
    float progress = 1.0f;        ///< Of that transition, before its curve.
    float state_progress = 0.0f;  ///< Cycles of the current state.
    std::vector<TransitionView> transitions;
};

[[nodiscard]] MachineView inspect_machine(const Instance& instance, const NodeSpec& machine);

struct BlendView {
    std::vector<float> weights;  ///< By child, for any node that has children.
    glm::vec2 query{0.0f};       ///< The rest is for blend spaces.
    std::vector<glm::vec2> points;
    std::vector<std::array<int, 3>> triangles;
};

[[nodiscard]] BlendView inspect_blend(const Instance& instance, const NodeSpec& node);

/// One step in placing a joint. Each clip step is followed, sooner or later, by the step that combines it.
struct JointStep {
    enum class Kind { clip, frozen_pose, rest_pose, overlay, additive, inertialization };

    Kind kind = Kind::clip;
    std::string name;     ///< The clip's, or the mask's.
    float weight = 0.0f;  ///< In its blend; for an overlay or additive, its amount times the mask at this joint.
    float time = 0.0f;
};

[[nodiscard]] std::vector<JointStep> explain_joint(const Instance& instance, int joint);

/// The corrections that moved `joint` when the instance was last evaluated, in order.
[[nodiscard]] std::vector<Correction> explain_corrections(const Instance& instance, int joint);

/// By joint. Throws SpecError for an unknown joint.
[[nodiscard]] std::vector<float> mask_weights(const MaskSpec& mask, const Character& character);

/// Sets the phase of the `gait_group`, in strides, with no events or root motion.
void seek_gait(Instance& instance, double phase) noexcept;

/// Seconds spent in each stage of evaluating, added to what is there.
struct StageTimes {
    double blend = 0.0;
    double hierarchy = 0.0;
    double post = 0.0;
    double palette = 0.0;
};

/// `Instance::evaluate`, timed.
void evaluate_timed(Instance& instance, Workspace& workspace, const Ground* ground, StageTimes& times) noexcept;

}  // namespace sinew
