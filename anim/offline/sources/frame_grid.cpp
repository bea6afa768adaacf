#include "sources/frame_grid.h"

#include <cmath>

namespace sinew {
namespace {

constexpr double same_time = 2e-4;
constexpr double slowest_rate = 23.9;
constexpr double fastest_rate = 1000.5;

/// From the span's start, within the span.
std::vector<double> key_times(const SourceClip& clip, const TimeSpan& span) {
    std::vector<double> times = clip.curve_keys;
    const std::vector<double>* last_added = nullptr;
    for_each_track(clip, [&](const auto& track, int) {
        if (!clip.curve_keys.empty() || !track.moves() || (last_added != nullptr && *last_added == track.times)) return;
        last_added = &track.times;
        times.insert(times.end(), track.times.begin(), track.times.end());
    });
    for (double& time : times) time -= span.start;
    std::erase_if(times, [&span](double time) { return time < -same_time || time > span.duration + same_time; });
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < same_time; }),
                times.end());
    return times;
}

bool is_on_grid(double time, double rate) {
    return std::abs(time * rate - std::round(time * rate)) <= frame_slack * std::min(1.0, rate / slowest_rate);
}

/// 0 if the keys keep to no rate.
double rate_of(const std::vector<double>& keys, double declared) {
    std::vector<double> rates{declared};
    if (keys.size() > 1) {
        const double span = keys.back() - keys.front();
        double min_gap = span;
        for (std::size_t key = 1; key < keys.size(); ++key) min_gap = std::min(min_gap, keys[key] - keys[key - 1]);
        rates.push_back(static_cast<double>(keys.size() - 1) / span);
        rates.push_back(std::round(span / min_gap) / span);
    }
    rates.insert(rates.end(), {24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0});
    for (const double rate : rates) {
        if (!(rate > 0.0 && rate < fastest_rate)) continue;
        if (std::all_of(keys.begin(), keys.end(), [rate](double key) { return is_on_grid(key, rate); })) return rate;
    }
    return 0.0;
}

}  // namespace

std::optional<TimeSpan> span_of_all_keys(const SourceClip& clip) {
    if (!clip.keeps_outer_keys) return std::nullopt;
    double first = clip.start;
    double last = clip.start + clip.duration;
    for_each_track(clip, [&](const auto& track, int) {
        if (!track.moves()) return;
        first = std::min(first, track.times.front());
        last = std::max(last, track.times.back());
    });
    // Exporters often key a calibration pose a frame or two before the take.
    constexpr double min_motion_outside = 0.1;  // Seconds.
    if (last - first - clip.duration < min_motion_outside) return std::nullopt;
    return TimeSpan{first, last - first};
}

FrameGrid choose_grid(const SourceClip& clip, const TimeSpan& span) {
    if (span.duration < same_time) return {.is_baked = true};
    bool moves = false;
    bool is_curved = clip.jumps || (!clip.curve_keys.empty() && !clip.has_baked_curve);
    for_each_track(clip, [&](const auto& track, int) {
        moves = moves || track.moves();
        is_curved = is_curved || track.interpolation == Interpolation::cubic;
    });
    if (!moves) return {span.duration, 1, true};

    std::vector<double> keys = key_times(clip, span);
    double rate = rate_of(keys, clip.frame_rate);
    if (rate == 0.0)
        return {span.duration, static_cast<std::size_t>(std::ceil(span.duration * 30.0)), false, std::move(keys)};

    const bool is_dense =
        keys.size() > 2 && static_cast<double>(keys.size()) > 0.5 * (keys.back() - keys.front()) * rate;
    // Slow baked motion keeps its frames: whether a loop repeats its first frame is judged by them.
    const bool is_baked = is_dense && !is_curved && rate > (clip.frame_rate > 0.0 ? 0.0 : 9.9);
    if (!is_baked) rate *= std::ceil(slowest_rate / rate);
    const double intervals = std::max(std::round(span.duration * rate), 1.0);
    return {is_on_grid(span.duration, rate) ? span.duration : intervals / rate, static_cast<std::size_t>(intervals),
            is_baked};
}

}  // namespace sinew
