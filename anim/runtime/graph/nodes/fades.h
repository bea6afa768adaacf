#pragma once

#include <array>
#include <cstdint>

#include "graph/state_block.h"
#include "sinew/graph_spec.h"

namespace sinew {

/// The weights of a machine's states. A new fade is laid over those still running, which run on beneath it,
/// so an interruption changes neither a weight nor, with an easing curve, how fast it moves.
class Fades {
public:
    Fades(StateLayout& layout, const std::string& id, int states);

    /// Gives `target` all the weight.
    void jump_to(State state, int target) const noexcept;
    void fade_to(State state, int target, float duration, Curve curve) const noexcept;

    /// Returns whether a fade is still running.
    bool advance(State state, float seconds) const noexcept;

    [[nodiscard]] bool is_running(State state) const noexcept { return state[stack_].count > 0; }
    [[nodiscard]] float weight(State state, int target) const noexcept;

    /// Whether `target` has weight, or is about to.
    [[nodiscard]] bool involves(State state, int target) const noexcept {
        // Most states are in no fade, and their bit shows that at once.
        const Stack& stack = state[stack_];
        return state.at(beneath_)[target] > 0.0f ||
               ((stack.target_bits >> target % 32 & 1) != 0 && fades_to(stack, target));
    }

    /// Calls `visit` with each such target, in rising order.
    void for_each_involved(State state, const auto& visit) const noexcept {
        for (int target = 0, count = states_; target < count; ++target) {
            if (involves(state, target)) visit(target);
        }
    }

private:
    struct Fade {
        float elapsed;
        float duration;
        std::uint16_t target;
        std::uint8_t curve;
        Padding<1> padding{};

        [[nodiscard]] float amount() const noexcept;
    };

    struct Stack {
        int count;
        std::uint32_t target_bits;  ///< Has the bit of each fade's target, modulo 32.
        std::array<Fade, 6> fades;  ///< Oldest first.
    };

    [[nodiscard]] static bool fades_to(const Stack& stack, int target) noexcept;

    /// Folds the oldest fades into the weights beneath, as they now stand.
    void fold(State state, int count) const noexcept;

    int states_;
    Slot<Stack> stack_;
    Slot<float> beneath_;
};

}  // namespace sinew
