#include "import/formats/curve_sampler.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace sinew {
namespace {

constexpr double finest_gap = 1.0 / 250.0;  // Seconds. Clips are not played from finer samples.
constexpr double step_gap = 2e-5;           // Seconds that a step is narrowed down to.
constexpr double usual_frame_rate = 30.0;

/// How far `probe`, a `share` of the way through an interval, lies from the straight line between its ends, over how
/// far those are apart. 0 if that is only rounding.
template <class Value>
float bend(const Value& from, const Value& to, const Value& probe, float share) {
    const float error = glm::length(probe - (from * (1.0f - share) + to * share));
    const float rounding = 2e-6f * (glm::length(from) + glm::length(to));
    return error > rounding ? error / (glm::length(to - from) + rounding) : 0.0f;
}

float bend(const glm::quat& from, const glm::quat& to, const glm::quat& probe, float share) {
    const auto apart = [](const glm::quat& a, const glm::quat& b) {
        return std::min(glm::length(a - b), glm::length(a + b));
    };
    constexpr float rounding = 5e-5f;
    const float error = apart(probe, glm::normalize(glm::slerp(from, to, share)));
    return error > rounding ? error / (apart(from, to) + rounding) : 0.0f;
}

float bend(const Transform& from, const Transform& to, const Transform& probe, float share) {
    return std::max({bend(from.translation, to.translation, probe.translation, share),
                     bend(from.rotation, to.rotation, probe.rotation, share),
                     bend(from.scale, to.scale, probe.scale, share)});
}

void merge_times(std::vector<double>& times, std::span<const double> more) {
    if (std::ranges::equal(times, more)) return;
    std::vector<double> both;
    std::ranges::set_union(times, more, std::back_inserter(both));
    times = std::move(both);
}

/// Whether a value can change at once: at a step, or where a repeat starts again.
bool can_jump(const KeyCurve& curve) {
    const auto steps = [](const KeyCurve::Key& from, const KeyCurve::Key& to) {
        return from.value != to.value &&
               (from.segment == KeyCurve::Segment::hold || from.segment == KeyCurve::Segment::take_next);
    };
    const bool repeats = curve.before.kind == KeyCurve::Beyond::repeat || curve.after.kind == KeyCurve::Beyond::repeat;
    return std::ranges::adjacent_find(curve.keys, steps) != curve.keys.end() ||
           (repeats && curve.keys.front().value != curve.keys.back().value);
}

/// A track whose every change is a step onto a key plays as steps. Gives whether it has steps among other changes.
template <class Value>
bool find_steps(Track<Value>& track, std::span<const double> keys) {
    bool has_steps = false;
    bool has_others = false;
    for (std::size_t next = 1; next < track.times.size(); ++next) {
        if (track.values[next] == track.values[next - 1]) continue;
        const bool is_sudden = track.times[next] - track.times[next - 1] <= step_gap;
        has_steps = has_steps || is_sudden;
        has_others = has_others || !is_sudden || !std::ranges::binary_search(keys, track.times[next]);
    }
    if (has_steps && !has_others) track.interpolation = Interpolation::step;
    return has_steps && has_others;
}

}  // namespace

void CurveSampler::add_keys(std::span<const double> times) {
    if (times.size() > 1 && std::ranges::is_sorted(times)) merge_times(clip_.curve_keys, times);
}

template <class Value>
CurveSampler::Samples<Value> CurveSampler::sample(Curves curves, const std::function<Value(double)>& value_at) {
    std::vector<double> keys;
    const double rate = clip_.frame_rate > 0.0 ? clip_.frame_rate : usual_frame_rate;
    bool jumps = false;
    bool is_baked = false;
    for (const KeyCurve* curve : curves) {
        if (!curve->moves()) continue;
        std::vector<double> own;
        for (const KeyCurve::Key& key : curve->keys) {
            if (std::isfinite(key.time)) own.push_back(key.time);
        }
        merge_times(keys, own);
        is_baked |= own.size() > 2 && static_cast<double>(own.size()) > 0.75 * (own.back() - own.front()) * rate;
        jumps = jumps || can_jump(*curve);
    }
    Samples<Value> samples{{first_}, {value_at(first_)}};
    if (keys.empty()) return samples;
    add_keys(keys);
    clip_.has_baked_curve |= is_baked;

    const auto reach = [&](const auto& self, double time, const Value& value) -> void {
        const double gap = time - samples.times.back();
        // Below the finest gap, only a step is still bent by much.
        const float allowed = gap > finest_gap && !is_baked ? 2e-3f : jumps && gap > step_gap ? 0.3f : 0.0f;
        const auto bends_at = [&](float share) {
            return bend(samples.values.back(), value, value_at(time - (1.0 - share) * gap), share) > allowed;
        };
        if (allowed > 0.0f && (bends_at(0.25f) || bends_at(0.75f))) {
            self(self, time - 0.5 * gap, value_at(time - 0.5 * gap));
            return self(self, time, value);
        }
        samples.times.push_back(time);
        samples.values.push_back(value);
    };

    std::erase_if(keys, [this](double time) { return time <= first_ || time >= last_; });
    if (last_ > first_) keys.push_back(last_);
    for (const double key : keys) {
        // Frames come first, so that no interval hides a whole turn or a whole repeat.
        const double margin = 0.25 / rate;
        if (key - samples.times.back() > 1.5 / rate) {
            for (auto frame = std::llround(std::ceil((samples.times.back() + margin - clip_.start) * rate));; ++frame) {
                const double time = clip_.start + static_cast<double>(frame) / rate;
                if (!(time < key - margin)) break;
                reach(reach, time, value_at(time));
            }
        }
        reach(reach, key, value_at(key));
    }
    return samples;
}

TransformTracks CurveSampler::transforms(Curves curves, const std::function<Transform(double)>& value_at) {
    const Samples<Transform> samples = sample(curves, value_at);
    TransformTracks tracks;
    const auto take = [&](auto& track, auto part) {
        const auto& first = samples.values.front().*part;
        const bool moves =
            std::ranges::any_of(samples.values, [&](const Transform& value) { return value.*part != first; });
        for (std::size_t key = 0; key < (moves ? samples.times.size() : 1); ++key) {
            track.add(samples.times[key], samples.values[key].*part);
        }
        clip_.jumps |= find_steps(track, clip_.curve_keys);
    };
    take(tracks.translation, &Transform::translation);
    take(tracks.rotation, &Transform::rotation);
    take(tracks.scale, &Transform::scale);
    return tracks;
}

Track<float> CurveSampler::numbers(Curves curves, const std::function<float(double)>& value_at) {
    Samples<float> samples = sample(curves, value_at);
    Track<float> track{std::move(samples.times), std::move(samples.values)};
    clip_.jumps |= find_steps(track, clip_.curve_keys);
    return track;
}

}  // namespace sinew
