#include "app/scene/recording/motion_meter.h"

#include <algorithm>

#include "app/scene/actor.h"
#include "app/scene/variant.h"

namespace sinew {
namespace {

constexpr float min_steady_jolt = 9.81f;  // Gravity.
constexpr double settling_seconds = 0.5;
constexpr float min_planted_share = 0.15f;  // So that one frame of contact cannot stand for a whole second.
constexpr double max_calibration_steps = 4000.0;

float jolt_alone(const Character& character, const Clip& clip, double step) {
    Actor actor(make_variant(character, {.clip = clip.name}));
    const double seconds =
        std::min(clip.loops ? clip.duration + 2.0 * step : clip.duration - step, max_calibration_steps * step);
    std::deque<FrameLog> frames;
    float most = 0.0f;
    for (int frame = 0; frame * step <= seconds; ++frame) {
        actor.instance.update(frame == 0 ? 0.0 : step);
        actor.evaluate(nullptr);
        frames.push_front(
            log_frame(actor, frame * step, frame > 0 ? &frames[0] : nullptr, frame > 1 ? &frames[1] : nullptr));
        frames.resize(2);
        most = std::max(most, frames.front().jolt);
    }
    return most;
}

}  // namespace

void MotionMeter::add(const FrameLog& frame) {
    if (frame.time <= time_) return;
    time_ = frame.time;
    ++frames_;
    last_second_.push_back({frame.time, frame.speed, frame.slide});
    while (last_second_.front().time <= time_ - 1.0) last_second_.pop_front();
    if (time_ >= std::max(last_judged_ + 0.1, 1.0)) {
        worst_slide_ = slide();
        last_judged_ = time_;
    }

    if (frame.weights != last_weights_) {
        last_weights_ = frame.weights;
        steady_since_ = frame.time;
        for (const ClipWeight& playing : frame.weights) played_.insert(playing.clip);
    }
    if (frame.time - steady_since_ > settling_seconds) steady_jolt_ = std::max(steady_jolt_, frame.jolt);
    if (frame.jolt > worst_jolt_.value) worst_jolt_ = {frame.jolt, frame.time, frame.jolt_joint};
}

Worst MotionMeter::slide_in_last_second() const {
    float speeds = 0.0f;
    float slides = 0.0f;
    float planted_frames = 0.0f;
    for (const Sample& sample : last_second_) {
        speeds += sample.speed;
        slides += sample.slide.value_or(0.0f);
        if (sample.slide) planted_frames += 1.0f;
    }
    if (planted_frames == 0.0f) return {};
    const auto frames = static_cast<float>(last_second_.size());
    const float slide = slides / std::max(planted_frames, min_planted_share * frames);
    return {slide / std::max(speeds / frames, character_.description().body.hip_height), time_};
}

Worst MotionMeter::slide() const {
    const Worst last = slide_in_last_second();
    return last.value > worst_slide_.value ? last : worst_slide_;
}

Worst MotionMeter::jolt() const {
    float steady = std::max(steady_jolt_, min_steady_jolt);
    for (const Clip& clip : character_.description().clips) {
        if (!played_.contains(clip.name)) continue;
        steady = std::max(steady, jolt_alone(character_, clip, time_ / static_cast<double>(frames_)));
    }
    return {worst_jolt_.value / steady, worst_jolt_.time, worst_jolt_.joint};
}

}  // namespace sinew
