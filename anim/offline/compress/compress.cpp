#include "compress/compress.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "compress/encode.h"
#include "compress/step_budget.h"
#include "pose/compressed_samples.h"

namespace sinew {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr int learning_rounds = 8;
constexpr int tightening_rounds = 40;
constexpr int usual_segment = 32;

/// A lower rate may use this much of the error bound.
constexpr float share_for_rate = 0.6f;

/// The channels that the gauge cannot see must survive a lower rate too, to a 64th of their range.
bool keeps_channels(const RawClip& clip, const RawClip& thinned) {
    for (int channel = 0; channel < clip.channel_count; ++channel) {
        float low = clip.channels(0)[channel];
        float high = low;
        float error = 0.0f;
        for (int frame = 0; frame < clip.frame_count; ++frame) {
            const float value = clip.channels(frame)[channel];
            const FramePosition at = frame_position(clip.time_of(frame), thinned.duration, thinned.frame_count);
            const float kept =
                std::lerp(thinned.channels(at.frame)[channel], thinned.channels(at.next)[channel], at.fraction);
            low = std::min(low, value);
            high = std::max(high, value);
            error = std::max(error, std::abs(kept - value));
        }
        if (error > (high - low) / 64.0f) return false;
    }
    return true;
}

/// The fewest frames, among halvings of the rate, that keep within their share of the bound.
std::optional<RawClip> at_lower_rate(const RawClip& clip, const SkinGauge& gauge, float precision) {
    const auto any = [](const std::vector<std::uint8_t>& flags) { return std::ranges::any_of(flags, std::identity()); };
    if (any(clip.stepped_joints) || any(clip.stepped_channels)) return std::nullopt;
    std::optional<RawClip> best;
    for (int intervals = clip.frame_count - 1; intervals > 1;) {
        intervals = (intervals + 1) / 2;
        RawClip thinned = clip.resampled(0.0f, clip.duration, intervals + 1);
        const auto version = [&thinned](float time, auto pose, auto channels) { thinned.sample(time, pose, channels); };
        if (!keeps_channels(clip, thinned) || gauge.measure(version).worst > share_for_rate * precision) break;
        best = std::move(thinned);
    }
    return best;
}

/// A short segment is stored small, but takes more memory once loaded, which counts for more.
Bytes with_best_segments(const ScalarTracks& tracks, std::span<const double> steps) {
    Bytes best;
    double least = 0.0;
    int last_length = 0;
    for (const int about : {8, 12, 16, 24, 32, 48, 96, 255}) {
        const int segments = (tracks.frame_count + about - 1) / about;
        const int length = (tracks.frame_count + segments - 1) / segments;
        if (length == std::exchange(last_length, length)) continue;
        Bytes bytes = encode_tracks(tracks, steps, length);
        const double cost =
            static_cast<double>(bytes.size() + 4 * load_compressed_samples(bytes, tracks.shape)->size_in_bytes());
        if (!best.empty() && cost >= least) continue;
        least = cost;
        best = std::move(bytes);
    }
    return best;
}

struct Attempt {
    Bytes bytes;
    bool is_within_bound = false;
};

Attempt compress_frames(const RawClip& frames, int gauge_frames, const Skeleton& skeleton, const SkinGauge& gauge,
                        float precision, const std::function<void(float)>& progress) {
    constexpr float usual_rounds = 12.0f;
    const ScalarTracks tracks(frames);
    float rounds = 0.0f;
    // Errors are always measured on what the real decoder gives.
    const auto measure = [&](std::span<const double> steps) {
        if (progress) progress(-std::expm1(-++rounds / usual_rounds));
        return gauge.measure(*load_compressed_samples(encode_tracks(tracks, steps, usual_segment), tracks.shape));
    };
    StepBudget budget(tracks, gauge, skeleton, gauge_frames, precision);
    for (int round = 0; round < learning_rounds; ++round) budget.learn(measure(budget.steps()), round < 5 ? 2.0 : 1.0);

    SkinGauge::Reading reading = measure(budget.steps());
    for (int round = 0; round < tightening_rounds && reading.worst > precision; ++round) {
        // Now prices only rise, and faster each round.
        for (float& error : reading.by_joint) error = error > precision ? error * (1.02f + 0.01f * round) : precision;
        budget.learn(reading, 2.0);
        reading = measure(budget.steps());
    }
    return {with_best_segments(tracks, budget.steps()), reading.worst <= precision};
}

}  // namespace

Bytes compress_clip(const RawClip& clip, const Skeleton& skeleton, const Model& model, float precision,
                    bool is_additive, const std::function<void(float)>& progress) {
    const SkinGauge gauge(clip, skeleton, model, is_additive);
    if (const std::optional<RawClip> thinned = at_lower_rate(clip, gauge, precision)) {
        Attempt attempt = compress_frames(*thinned, clip.frame_count, skeleton, gauge, precision, progress);
        if (attempt.is_within_bound) return std::move(attempt.bytes);
    }
    return compress_frames(clip, clip.frame_count, skeleton, gauge, precision, progress).bytes;
}

float skin_error(const ClipSamples& samples, const RawClip& clip, const Skeleton& skeleton, const Model& model,
                 bool is_additive) {
    return SkinGauge(clip, skeleton, model, is_additive).measure(samples).worst;
}

CompressedClip try_precision(const RawClip& clip, const Skeleton& skeleton, const Model& model, float precision,
                             bool is_additive) {
    const auto bytes = compress_clip(clip, skeleton, model, precision, is_additive);
    const auto samples = load_compressed_samples(bytes, {clip.joint_count, clip.channel_count});
    return {std::make_shared<ClipSlot>(samples), bytes.size(),
            skin_error(*samples, clip, skeleton, model, is_additive)};
}

}  // namespace sinew
