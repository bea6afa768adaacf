#include "graph/nodes/fades.h"

#include <algorithm>

#include "graph/curve.h"

namespace sinew {

float Fades::Fade::amount() const noexcept {
    return ease(static_cast<Curve>(curve), elapsed / duration);
}

Fades::Fades(StateLayout& layout, const std::string& id, int states)
    : states_(states),
      stack_(layout.add_kept<Stack>(id + "#fades")),
      beneath_(layout.add_kept<float>(id + "#weights", states)) {}

void Fades::jump_to(State state, int target) const noexcept {
    state[stack_].count = 0;
    std::fill_n(state.at(beneath_), states_, 0.0f);
    state.at(beneath_)[target] = 1.0f;
}

void Fades::fade_to(State state, int target, float duration, Curve curve) const noexcept {
    Stack& stack = state[stack_];
    if (stack.count == static_cast<int>(stack.fades.size())) fold(state, 1);
    stack.target_bits = (stack.count > 0 ? stack.target_bits : 0U) | 1U << target % 32;
    stack.fades[stack.count++] = {0.0f, duration, static_cast<std::uint16_t>(target), static_cast<std::uint8_t>(curve)};
}

void Fades::fold(State state, int count) const noexcept {
    Stack& stack = state[stack_];
    float* beneath = state.at(beneath_);
    for (int index = 0; index < count; ++index) {
        const float amount = stack.fades[index].amount();
        for (int target = 0; target < states_; ++target) beneath[target] *= 1.0f - amount;
        beneath[stack.fades[index].target] += amount;
    }
    std::copy(stack.fades.begin() + count, stack.fades.begin() + stack.count, stack.fades.begin());
    stack.count -= count;
}

bool Fades::advance(State state, float seconds) const noexcept {
    Stack& stack = state[stack_];
    int finished = 0;
    for (int index = 0; index < stack.count; ++index) {
        Fade& fade = stack.fades[index];
        fade.elapsed += seconds;
        // Summed steps may fall a rounding short of the end.
        if (fade.elapsed >= fade.duration * (1.0f - 1e-5f)) {
            fade.elapsed = fade.duration;
            finished = index + 1;
        }
    }
    if (finished > 0) fold(state, finished);
    return stack.count > 0;
}

float Fades::weight(State state, int target) const noexcept {
    const Stack& stack = state[stack_];
    float result = state.at(beneath_)[target];
    for (int index = 0; index < stack.count; ++index) {
        const Fade& fade = stack.fades[index];
        if (result > 0.0f || fade.target == target)
            result += ((fade.target == target ? 1.0f : 0.0f) - result) * fade.amount();
    }
    return result;
}

bool Fades::fades_to(const Stack& stack, int target) noexcept {
    for (int index = 0; index < stack.count; ++index) {
        if (stack.fades[index].target == target) return true;
    }
    return false;
}

}  // namespace sinew
