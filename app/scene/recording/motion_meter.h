#pragma once

#include <deque>
#include <set>
#include <string>

#include "app/scene/recording/frame_log.h"
#include "sinew/character.h"

namespace sinew {

/// The worst moment of a run.
struct Worst {
    double value = 0.0;
    double time = 0.0;
    int joint = -1;  ///< For a jolt.
};

/// Sums up a run of any length, frame by frame, in two figures that do not depend on the rig's size.
class MotionMeter {
public:
    explicit MotionMeter(Character character) : character_(std::move(character)) {}

    void add(const FrameLog& frame);

    /// The planted feet's mean speed over the worst second, as a share of the character's speed in that second.
    /// A character that is slower than its hip height a second counts as that fast.
    [[nodiscard]] Worst slide() const;

    /// The largest acceleration of any joint, as a multiple of the largest in steady motion: while the weights stood
    /// still, or in any clip that played, played alone. Steady motion counts as at least gravity.
    [[nodiscard]] Worst jolt() const;

private:
    struct Sample {
        double time;
        float speed;
        std::optional<float> slide;
    };

    [[nodiscard]] Worst slide_in_last_second() const;

    Character character_;
    std::deque<Sample> last_second_;
    Worst worst_slide_;
    Worst worst_jolt_;
    float steady_jolt_ = 0.0f;
    std::vector<ClipWeight> last_weights_;
    std::set<std::string> played_;
    double last_judged_ = 0.0;
    double steady_since_ = 0.0;
    double time_ = 0.0;
    long frames_ = 0;
};

}  // namespace sinew
