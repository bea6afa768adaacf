#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace sinew {

/// `std::floor` as an integer, without the library call that baseline x86-64 needs.
[[nodiscard]] inline std::int64_t floor_to_int(double value) noexcept {
    const auto truncated = static_cast<std::int64_t>(value);
    if (value >= 0.0) return truncated;  // A branch, so that what follows need not wait for the comparison below.
    return truncated - (value < static_cast<double>(truncated) ? 1 : 0);
}

/// Maps stride phase to time in one looping clip, so that clips of different periods put the same foot down
/// together. Whole phases are left steps and halves are right steps. Immutable; threads may share it.
class StrideMap {
public:
    struct Time {
        double running;  ///< Seconds that run on from loop to loop.
        float in_clip;
    };

    /// One stride, which starts where the clip does.
    explicit StrideMap(float duration);

    /// `foot_downs` are seconds in [0, duration), in playing order from a left step, wrapping at most once.
    /// Throws Error if they are unpaired or out of order.
    StrideMap(std::span<const float> foot_downs, float duration);

    /// Any finite phase will do, negative ones too.
    [[nodiscard]] Time time_at(double phase) const noexcept {
        const std::int64_t step = floor_to_int(2.0 * phase);
        const std::int64_t loop =
            step_count_ == 2 ? step >> 1 : floor_to_int((static_cast<double>(step) + 0.5) * loops_per_step_);
        const double* from = &steps_[static_cast<std::size_t>(step - loop * step_count_)];
        const double time = from[0] + (from[1] - from[0]) * (2.0 * phase - static_cast<double>(step));
        // As bits, a negative number is the larger. A branch here would go either way at random in a crowd.
        const auto bits = [](double seconds) { return std::bit_cast<std::uint32_t>(static_cast<float>(seconds)); };
        return {static_cast<double>(loop) * duration_ + time,
                std::bit_cast<float>(std::min(bits(time), bits(time - duration_)))};
    }

    /// In [0, 1), for a time in the clip.
    [[nodiscard]] float phase_at(float time) const noexcept;

    /// The mean seconds of one stride.
    [[nodiscard]] float period() const noexcept { return static_cast<float>(2.0 * duration_ * loops_per_step_); }

private:
    std::vector<double> steps_;  ///< Ascending, and closed by the first one a loop later.
    std::int64_t step_count_;
    double loops_per_step_;
    double duration_;
};

}  // namespace sinew
