#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sinew/skeleton.h"
#include "sinew/modifier.h"
#include "sinew/post_spec.h"

namespace sinew {

class GoalSolver;
class Ground;
struct AttachPoint;
struct GoalState;
struct StanceState;

/// One instance's pose on its way from blending to skinning.
struct ModifierFrame {
    std::span<Affine> model_pose;  ///< Current on entry; the palette is made from what is left here.
    std::span<float> channels;     ///< A foot's contact is lowered while it takes a step that its clip does not have.
    std::span<const float> parameters;
    Placement placement;
    const Ground* ground = nullptr;  ///< With none, the floor is level with the placement.
    float seconds = 0.0f;            ///< Since the instance was last evaluated; may be 0, long or negative.
};

/// A compiled `PostSpec`. Immutable; what changes is in a block of plain bytes that each instance holds.
class PostStage {
public:
    /// Throws SpecError.
    PostStage(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body,
              std::span<const std::string> parameter_names);
    ~PostStage();

    [[nodiscard]] std::size_t state_size() const noexcept;
    void start(std::byte* state) const noexcept;

    /// After `start`: takes over what still applies from an instance of an earlier build.
    void carry_over(std::byte* state, const PostStage& old_stage, const std::byte* old_state) const noexcept;

    /// False if `apply` would do nothing, which lets the frame take a faster path.
    [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground) const noexcept;
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept;

    /// What moved `joint` in the last frame, in order.
    [[nodiscard]] std::vector<Correction> explain(const std::byte* state, int joint) const;

    [[nodiscard]] std::span<const GoalSolver> goals() const noexcept;
    [[nodiscard]] std::span<const AttachPoint> attach_points() const noexcept;

    // The parts of an instance's state.
    [[nodiscard]] static StanceState& stance(std::byte* state) noexcept;
    [[nodiscard]] static const StanceState& stance(const std::byte* state) noexcept;
    [[nodiscard]] std::span<GoalState> goal_states(std::byte* state) const noexcept;
    [[nodiscard]] std::span<const GoalState> goal_states(const std::byte* state) const noexcept;

private:
    struct Parts;
    std::unique_ptr<const Parts> parts_;
};

}  // namespace sinew
