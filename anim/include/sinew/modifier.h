#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/instance.h"
#include "sinew/pose_editor.h"

namespace sinew {

struct Clip;

/// A clip's part in the blended pose.
struct BlendedClip {
    const Clip* clip = nullptr;
    float presence = 0.0f;  ///< Its share of the pose; 0 if it is additive.
    float motion = 0.0f;    ///< Its share of the root motion.
    /// Set for a loop of steps in a straight line, which knows nothing of turns or changes of speed.
    std::optional<glm::vec3> gait_velocity;
    // How the graph has warped its travel, which its legs have yet to follow.
    float stride = 1.0f;
    float direction = 0.0f;  ///< Radians to the left.
    bool is_take = false;    ///< A matching node chose it.
};

/// One instance's pose on its way from blending to skinning.
struct ModifierFrame {
    PoseEditor pose;            ///< In model space. The palette is made from what is left here.
    std::span<float> channels;  ///< A foot's contact is lowered while it takes a step that its clip does not have.
    std::span<const float> parameters;
    Placement placement;
    const Ground* ground = nullptr;  ///< With none, the floor is level with the placement.
    float seconds = 0.0f;            ///< Since the instance was last evaluated; may be 0, long or negative.
    std::span<const BlendedClip> clips;
    glm::vec2 velocity{0.0f};  ///< Of the last update's root motion, as (left, forward).
    float clips_turn = 0.0f;   ///< Radians of those seconds' turning that came from clips.

    /// How much of the root motion comes from clips with a `gait_velocity`, from 0 to 1.
    [[nodiscard]] float gait_share() const noexcept;
    /// Likewise from takes.
    [[nodiscard]] float take_share() const noexcept;
    /// How much of the pose comes from clips that turn any of `joints`, from 0 to 1.
    [[nodiscard]] float animated_share(std::span<const int> joints) const noexcept;
};

/// One thing that a modifier did to a pose.
struct Correction {
    std::string name;  ///< A goal's name, "pelvis", or a foot, as in "left foot".
    float weight = 0.0f;
    float distance = 0.0f;  ///< Metres that it moved its end joint.
    float angle = 0.0f;     ///< Radians that it turned it.
};

/// A change to the blended pose, such as foot locking or IK. A character runs its modifiers in order, and
/// `Description::modifiers` adds the host's own. Instances and threads share one, so it must not change itself: what
/// changes goes in `state`, plain bytes with no pointers, which each instance holds, copies and saves.
class Modifier {
public:
    static constexpr std::size_t state_alignment = 16;

    virtual ~Modifier() = default;

    /// Unique in a character.
    [[nodiscard]] virtual std::string_view name() const noexcept = 0;
    [[nodiscard]] virtual std::size_t state_size() const noexcept { return 0; }
    /// Sets up a new instance's state, which is all zeros before.
    virtual void start(std::byte* /*state*/) const noexcept {}
    /// When no modifier has work, a frame takes a faster path.
    [[nodiscard]] virtual bool has_work(const std::byte* /*state*/, const Ground* /*ground*/) const noexcept {
        return true;
    }
    /// Sees the blended pose, before any modifier has changed it.
    virtual void observe(std::byte* /*state*/, const ModifierFrame& /*frame*/) const noexcept {}
    virtual void apply(std::byte* state, const ModifierFrame& frame) const noexcept = 0;

    /// On `Instance::rebind`, after `start`: takes over from the old character's modifier of the same name. By
    /// default the state is copied, if its size is the same.
    virtual void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
        if (old.state_size() == state_size()) std::copy_n(old_state, state_size(), state);
    }
    /// For tools: adds what moved `joint` in the last frame.
    virtual void explain(const std::byte* /*state*/, int /*joint*/, std::vector<Correction>& /*corrections*/) const {}
};

/// An instance's state for a modifier, to give it input or to read its results. Empty if the character lacks it.
[[nodiscard]] std::span<std::byte> modifier_state(Instance& instance, const Modifier& modifier) noexcept;

/// Switches one of the first 32 modifiers off or on for one instance, at once. The built-in ones are `warp`, `lean`,
/// `feet`, `goals`, `constraints` and `springs`. False if the character has none of that name.
bool set_modifier_enabled(Instance& instance, std::string_view name, bool is_on) noexcept;
[[nodiscard]] bool is_modifier_enabled(const Instance& instance, std::string_view name) noexcept;

}  // namespace sinew
