#pragma once

#include <cstdint>
#include <span>

namespace sinew {

/// A plan is a program for a stack of weighted poses. The update writes it and does no joint maths.
enum class Op : std::uint8_t {
    clip,              ///< Pushes player `index` at `time`.
    ghost,             ///< The same, at the time where a restarted player left off.
    frozen,            ///< Pushes the frozen pose of history `index`; `amount` is the player that led it, or -1.
    rest,              ///< Pushes the rest pose.
    neutral,           ///< Pushes the difference pose that changes nothing.
    blend,             ///< Replaces the top `index` poses by their weighted average.
    overlay,           ///< Lays the top pose over the one below, by `amount` and mask `index`.
    add,               ///< Adds it likewise.
    overlay_in_model,  ///< As `overlay` and `add`, with rotations in model space.
    add_in_model,
    record,  ///< Passes the top pose through history `index`, which may inertialize it.
};

[[nodiscard]] constexpr Op layering_op(bool is_additive, bool is_in_model) noexcept {
    if (is_in_model) return is_additive ? Op::add_in_model : Op::overlay_in_model;
    return is_additive ? Op::add : Op::overlay;
}
[[nodiscard]] constexpr bool adds(Op op) noexcept {
    return op == Op::add || op == Op::add_in_model;
}

/// How a gait's steps are changed. The root motion takes it at once, and the legs in the modifier `warp`.
struct Warp {
    float stride = 1.0f;
    float direction = 0.0f;  ///< Radians to the left.

    bool operator==(const Warp&) const = default;
};

/// What a node is worth, on its way down the tree.
struct Share {
    float weight = 1.0f;    ///< Within the nearest blend.
    float presence = 1.0f;  ///< Within the whole pose: weighs events and sync.
    float motion = 1.0f;    ///< Of the root motion.
    float rate = 1.0f;      ///< Multiplies playback.
    Warp warp;

    [[nodiscard]] Share times(float factor) const noexcept {
        return {weight * factor, presence * factor, motion * factor, rate, warp};
    }

    /// For the children of a node that opens a blend of its own.
    [[nodiscard]] Share inner() const noexcept { return {1.0f, presence, motion, rate, warp}; }
};

struct PlanStep {
    Op op;
    std::uint8_t voice;  ///< For a clip that the host plays, one more than its voice's index; else 0.
    std::uint16_t index;
    Share share;  ///< Of the pose that this step leaves on top.
    union {
        float time;
        float amount;
    };
};

/// Weighted averages nest, so a tree of them is written as one flat blend.
class PlanWriter {
public:
    /// The poses pushed since a blend was opened.
    struct Blend {
        std::uint16_t count = 0;
        float weight = 0.0f;
    };

    explicit PlanWriter(PlanStep* steps) noexcept : steps_(steps) {}

    /// Adds a pose to the open blend.
    void push(Op op, int index, const Share& share, float value = 0.0f) noexcept {
        steps_[size_++] = {op, 0, static_cast<std::uint16_t>(index), share, {value}};
        ++open_.count;
        open_.weight += share.weight;
    }

    /// Starts an inner blend. Hand what it returns to `close`.
    [[nodiscard]] Blend open() noexcept {
        const Blend outer = open_;
        open_ = {};
        return outer;
    }

    /// Leaves the inner blend's pose on the stack for the next step to take, unless it is empty. Returns its
    /// total weight, which is less than 1 where an empty node lets lower layers through.
    float close(const Blend& outer) noexcept {
        const Blend inner = open_;
        if (inner.count > 0) steps_[size_++] = {Op::blend, 0, inner.count, {}, {0.0f}};
        open_ = outer;
        return inner.weight;
    }

    /// Adds the pose that `close` left to the open blend as it is.
    void keep(const Share& share) noexcept {
        steps_[size_ - 1].share = share;
        ++open_.count;
        open_.weight += share.weight;
    }

    [[nodiscard]] int size() const noexcept { return size_; }
    [[nodiscard]] std::span<PlanStep> steps(int first, int end) const noexcept {
        return {steps_ + first, steps_ + end};
    }

private:
    PlanStep* steps_;
    int size_ = 0;
    Blend open_;
};

}  // namespace sinew
