#include "app/viewer/editing/clip_edits.h"

#include <algorithm>
#include <cmath>

#include "sinew/clip.h"

namespace sinew::viewer {

void trim_clip(ClipSpec& clip, glm::vec2 old_range, glm::vec2 range) {
    clip.range = range;
    clip.foot_downs.reset();
    for (EventSpec& event : clip.events) {
        event.time = std::clamp(event.time + old_range.x - range.x, 0.0f, range.y - range.x);
    }
}

std::vector<float> moved_foot_down(const Clip& clip, std::size_t foot_down, float time) {
    std::vector<float> times = clip.foot_downs;
    const auto wrapped = [&](float seconds) {
        const float inside = seconds - clip.duration * std::floor(seconds / clip.duration);
        return inside < clip.duration ? inside : 0.0f;
    };
    // Measured round the loop from the step before, the allowed times are one plain interval.
    const float before = times[(foot_down + times.size() - 1) % times.size()];
    const float after = times[(foot_down + 1) % times.size()];
    const float gap = times.size() > 2 ? wrapped(after - before) : clip.duration;
    float offset = wrapped(time - before);
    if (offset > 0.5f * (gap + clip.duration)) offset = 0.0f;
    times[foot_down] = wrapped(before + std::clamp(offset, 0.02f * gap, 0.98f * gap));
    return times;
}

void clear_timing(ClipSpec& clip) {
    clip.range.reset();
    clip.loop.reset();
    clip.foot_downs.reset();
}

}  // namespace sinew::viewer
