#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "modifiers/constraints.h"
#include "modifiers/feet.h"
#include "modifiers/goals.h"
#include "modifiers/lean.h"
#include "modifiers/leg_warp.h"
#include "modifiers/springs.h"
#include "pose/kernels.h"
#include "sinew/description.h"

namespace sinew {

/// What the modifiers need to know of a character's graph.
struct GraphFacts {
    std::span<const std::string> parameter_names;
    bool warps = false;
};

/// A character's modifiers in their order, with the place of each one's state in an instance's block.
class ModifierList {
public:
    struct Entry {
        const Modifier* modifier;
        const LaneModifier* in_lanes = nullptr;  ///< The same, if it is one.
        std::size_t offset = 0;
        std::uint32_t bit = 0;  ///< In a set of those that are switched off; 0 if it cannot be.

        [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground,
                                    std::uint32_t disabled) const noexcept {
            return (disabled & bit) == 0 && modifier->has_work(state + offset, ground);
        }
    };

    /// What an instance's modifiers have to do in this frame.
    struct Work {
        std::uint32_t in_lanes = 0;  ///< The bits of those that a batch can run.
        bool is_alone = false;       ///< Some other has work.

        [[nodiscard]] bool is_empty() const noexcept { return in_lanes == 0 && !is_alone; }
    };

    /// An instance on its way through the lane modifiers.
    struct Member {
        std::byte* state;
        std::uint32_t in_lanes;
        const BodyFrame* frame;  ///< If it has work.
    };

    /// Refers to `description`. Throws SpecError.
    ModifierList(const Description& description, const GraphFacts& graph);
    ModifierList(const ModifierList&) = delete;
    ModifierList& operator=(const ModifierList&) = delete;

    [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }
    [[nodiscard]] const Subtrees& subtrees() const noexcept { return subtrees_; }
    [[nodiscard]] const Feet& feet() const noexcept { return feet_; }
    [[nodiscard]] const Goals& goals() const noexcept { return goals_; }
    [[nodiscard]] std::uint32_t bit_of(std::string_view name) const noexcept;
    /// As of the last evaluation.
    [[nodiscard]] bool leans(const std::byte* state, std::uint32_t disabled) const noexcept {
        return (lean_entry_.bit & ~disabled) != 0 &&
               reinterpret_cast<const LeanState*>(state + lean_entry_.offset)->balance.tilt.x != 0.0f;
    }

    // Each does for the whole list what `Modifier` does for one.
    [[nodiscard]] std::size_t state_size() const noexcept { return state_size_; }
    void start(std::byte* state) const noexcept;
    [[nodiscard]] Work work(const std::byte* state, const Ground* ground, std::uint32_t disabled) const noexcept;
    void apply(std::byte* state, const ModifierFrame& frame, std::uint32_t disabled) const noexcept;
    void carry_over(std::byte* state, const ModifierList& old, const std::byte* old_state) const noexcept;

    // Lane modifiers need only the core of a pose. Placing the limbs after them saves moving each finger twice.
    [[nodiscard]] std::span<const JointLink> every_joint() const noexcept { return links_; }
    [[nodiscard]] std::span<const JointLink> core() const noexcept {
        return every_joint().first(trunk_.whole_body.joints(false).size());
    }
    [[nodiscard]] std::span<const JointLink> beyond_core() const noexcept {
        return every_joint().subspan(core().size());
    }
    /// With no `batch_poses`, the one member's frame has its pose.
    void apply_to_cores(std::span<const Member> members, float* batch_poses) const noexcept;

private:
    ModifierList(const Description& description, const GraphFacts& graph, std::span<const Affine> rest);

    void add(const ModifierSpec& spec);
    [[nodiscard]] bool is_built_in(const Modifier* modifier) const noexcept;

    Subtrees subtrees_;
    std::vector<Foot> legs_;
    Trunk trunk_;
    Feet feet_;
    LegWarp warp_;
    Lean lean_;
    Goals goals_;
    Constraints constraints_;
    Springs springs_;
    std::vector<Entry> entries_;
    Entry lean_entry_{};  ///< These two have no bit if the character lacks them.
    Entry constraints_entry_{};
    std::vector<Entry> fitful_;      ///< Those that do not always have work.
    std::uint32_t steady_bits_ = 0;  ///< The others'.
    std::vector<JointLink> links_;   ///< The core's first.
    std::size_t state_size_ = 0;
};

}  // namespace sinew
