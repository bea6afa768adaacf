#include "app/viewer/editing/clip_edits.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/editing/graph_edits.h"
#include "project/edits.h"
#include "project/resolve.h"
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

ClipSpec& add_copy(CharacterFile& document, const std::string& clip, const std::string& suffix,
                   std::vector<std::string> taken) {
    for (const ClipSpec& spec : document.clips) taken.push_back(spec.name);
    const std::string name = unique_name(clip + suffix, taken);
    ClipSpec& copy = document.edit_clip(name);
    copy.from = clip;
    return copy;
}

void rename_clip(CharacterFile& document, const std::string& clip, const std::string& name, bool is_of_sources) {
    for (ClipSpec& spec : document.clips) {
        if (spec.from == clip && !spec.borrowed) spec.from = name;
        if (spec.additive && spec.additive->reference == clip) spec.additive->reference = name;
    }
    for (RoleSpec& role : document.roles) {
        if (role.clip == clip) role.clip = name;
    }
    for (LayerSpec& layer : document.graph.layers) rename_clips(layer.root, {{clip, name}});

    ClipSpec& spec = document.edit_clip(clip);
    if (spec.from.empty()) spec.from = clip;
    spec.name = name;
    if (is_of_sources) document.edit_clip(clip).leave_out = true;
}

bool is_used(const CharacterFile& document, const std::string& clip) {
    return std::ranges::count(document.roles, clip, &RoleSpec::clip) > 0 ||
           std::ranges::any_of(document.graph.layers,
                               [&clip](const LayerSpec& layer) { return layer.root.plays(clip); });
}

}  // namespace sinew::viewer
