#include "app/scene/recording/motion_meter.h"

#include <algorithm>

#include "app/scene/actor.h"
#include "app/scene/variant.h"

namespace sinew {
namespace {

constexpr float gravity = 9.81f;
constexpr double settling_seconds = 0.5;
constexpr double least_planted_seconds = 0.2;  // So that one frame of contact cannot stand for a whole second.
constexpr double most_calibration_steps = 4000.0;

float jolt_alone(const Character& character, const Clip& clip, double step) {
    Actor actor(make_variant(character, {.clip = clip.name}));
    const double seconds =
        std::min(clip.loops ? clip.duration + 2.0 * step : clip.duration - step, most_calibration_steps * step);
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
    const double seconds = frame.time - time_;
    if (seconds <= 0.0) return;
    time_ = frame.time;
    ++frames_;
    add_slide(frame, seconds);

    if (frame.weights != last_weights_) {
        last_weights_ = frame.weights;
        steady_since_ = frame.time;
        for (const ClipWeight& playing : frame.weights) played_.insert(playing.clip);
    }
    if (frame.time - steady_since_ > settling_seconds) steady_jolt_ = std::max(steady_jolt_, frame.jolt);
    if (frame.jolt > worst_jolt_.value) worst_jolt_ = {frame.jolt, frame.time, frame.jolt_joint};
}

void MotionMeter::add_slide(const FrameLog& frame, double seconds) {
    last_second_.push_back({frame.time, seconds, frame.speed * seconds, frame.slide ? seconds : 0.0,
                            frame.slide.value_or(0.0f) * seconds});
    while (last_second_.front().time <= frame.time - 1.0) last_second_.pop_front();

    Sample sum{};
    for (const Sample& sample : last_second_) {
        sum.seconds += sample.seconds;
        sum.travelled += sample.travelled;
        sum.planted_seconds += sample.planted_seconds;
        sum.slid += sample.slid;
    }
    const double speed = std::max(sum.travelled / sum.seconds, 0.5 * parts_of(character_).body.hip_height);
    const double share = sum.slid / std::max(sum.planted_seconds, least_planted_seconds) / speed;
    if (share > worst_slide_.value) worst_slide_ = {share, frame.time};
}

Worst MotionMeter::jolt() const {
    float steady = std::max(steady_jolt_, gravity);
    for (const Clip& clip : parts_of(character_).clips) {
        if (!played_.contains(clip.name)) continue;
        steady = std::max(steady, jolt_alone(character_, clip, time_ / static_cast<double>(frames_)));
    }
    return {worst_jolt_.value / steady, worst_jolt_.time, worst_jolt_.joint};
}

}  // namespace sinew
