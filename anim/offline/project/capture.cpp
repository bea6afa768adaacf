#include "project/capture.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/body/geometry.h"
#include "analysis/capture/survey.h"
#include "analysis/clip_source.h"
#include "analysis/roles.h"
#include "project/clip_recipe.h"
#include "project/default_graph.h"
#include "sinew/limits.h"
#include "sinew/matching.h"

namespace sinew {
namespace {

using StridePace = SurveyedStride::Pace;

constexpr float least_capture = 20.0f;  // Seconds of travel.
/// Beside a walk that was made as a loop, shorter clips are its starts, stops and turns.
constexpr float shortest_take_beside_loops = 8.0f;

std::vector<const AnalysedClip*> surveyed_clips(const Analysis& measured, const CharacterFile& document) {
    std::vector<const AnalysedClip*> clips;
    for (const AnalysedClip& clip : measured.clips) {
        const ClipSpec* spec = document.find_clip(clip.name);
        const bool is_reshaped = spec && (static_cast<const MotionSpec&>(*spec) != MotionSpec() || spec->leave_out ||
                                          spec->reverse || spec->additive || !spec->from.empty());
        if (clip.source->survey && !clip.is_split && !is_reshaped &&
            std::ranges::count(document.roles, clip.name, &RoleSpec::clip) == 0)
            clips.push_back(&clip);
    }
    const bool has_loops = std::ranges::any_of(
        measured.clips, [](const AnalysedClip& clip) { return clip.facts.is_gait && !clip.facts.is_cut; });
    float travel = 0.0f;
    float in_long_takes = 0.0f;
    for (const AnalysedClip* clip : clips) {
        const float seconds = clip->source->survey->travelling_seconds;
        travel += seconds;
        in_long_takes += seconds > shortest_take_beside_loops ? seconds : 0.0f;
    }
    const auto is_loop = [](const AnalysedClip& clip) { return clip.facts.loops && !clip.facts.is_cut; };
    const bool is_authored = has_loops && 4 * std::ranges::count_if(measured.clips, is_loop) > std::ssize(clips);
    if ((is_authored ? in_long_takes : travel) < least_capture) clips.clear();
    if (is_authored)
        std::erase_if(
            clips, [](const AnalysedClip* clip) { return clip->source->raw->duration < shortest_take_beside_loops; });
    return clips;
}

/// Gives `role` the cleanest stride near the speed that `share` of this pace's strides are below. False if none loops.
bool add_loop(const Analysis& measured, std::span<const AnalysedClip* const> clips, StridePace pace, float share,
              const std::string& role, CharacterFile& resolved) {
    constexpr std::size_t max_tries = 12;
    std::vector<std::pair<const AnalysedClip*, SurveyedStride>> strides;
    std::vector<float> speeds;
    for (const AnalysedClip* clip : clips) {
        for (const SurveyedStride& stride : clip->source->survey->strides) {
            if (stride.pace != pace) continue;
            strides.emplace_back(clip, stride);
            speeds.push_back(stride.speed);
        }
    }
    const float wanted = quantile(speeds, share);
    std::ranges::stable_sort(strides, {}, [wanted](const auto& each) {
        return each.second.cost + 8.0f * std::abs(std::log(each.second.speed / wanted));
    });
    strides.resize(std::min(strides.size(), max_tries));
    for (const auto& [clip, stride] : strides) {
        const MotionSpec motion{.loop = true, .range = glm::round(1000.0f * stride.range) / 1000.0f};
        const RoleHints hints = hints_for({role, clip->name}, measured.rig->leg_length);
        if (!analyse_clip(*measured.rig, *clip->source->raw, hints, motion).facts.is_gait) continue;
        std::string name = clip->name + " (" + role + ")";
        while (measured.find_clip(name) >= 0) name += " (loop)";
        if (ClipSpec& loop = resolved.edit_clip(name); loop.from.empty()) {
            static_cast<MotionSpec&>(loop) = motion;
            loop.from = clip->name;
        }
        resolved.set_role(role, name);
        return true;
    }
    return false;
}

void list_takes(const NodeSpec& node, std::vector<TakeSpec>& takes) {
    if (const auto* matching = node.as<MatchingNodeSpec>())
        takes.insert(takes.end(), matching->takes.begin(), matching->takes.end());
    for (const NodeSpec& child : node.children) list_takes(child, takes);
}

}  // namespace

Capture add_detected_capture(const Analysis& measured, CharacterFile& resolved) {
    const auto is_stated = [&resolved](const char* role) {
        return std::ranges::count(resolved.roles, role, &RoleSpec::name) > 0;
    };
    const bool makes_graph = lacks_base_layer(resolved.graph);
    if (is_stated("walk") || is_stated("run") || !(makes_graph || find_matching_node(resolved.graph))) return {};
    const std::vector<const AnalysedClip*> clips = surveyed_clips(measured, resolved);
    // Takes named for running are mostly its starts and corners, so the run is faster than most of their strides.
    Capture capture{.walks = add_loop(measured, clips, StridePace::walk, 0.6f, "walk", resolved),
                    .runs = add_loop(measured, clips, StridePace::run, 0.65f, "run", resolved)};
    if (!capture.walks && !capture.runs) return {};
    if (!is_stated("crouch_walk")) add_loop(measured, clips, StridePace::crouch, 0.5f, "crouch_walk", resolved);

    for (const AnalysedClip* clip : clips) {
        const std::vector<TakeSpec>& stretches = clip->source->survey->stretches;
        capture.takes.insert(capture.takes.end(), stretches.begin(), stretches.end());
        if (stretches.empty() || !makes_graph) continue;
        const std::string mirror = add_mirror_image(clip->name, resolved);
        for (const TakeSpec& stretch : stretches) capture.takes.push_back({mirror, stretch.range, stretch.tag});
    }
    return capture;
}

std::vector<std::string> matched_clips(const Capture& capture, std::span<const ClipCut> cuts,
                                       const CharacterFile& resolved) {
    std::vector<TakeSpec> takes = capture.takes;
    for (const LayerSpec& layer : resolved.graph.layers) list_takes(layer.root, takes);
    std::set<std::string> names;
    for (const TakeSpec& take : takes) {
        std::string name = take.clip;
        for (int depth = 0; depth < limits::graph_depth && std::ranges::count(cuts, name, &ClipCut::name) == 0;
             ++depth) {
            if (const ClipSpec* spec = resolved.find_clip(name)) name = starting_clip(*spec);
        }
        names.insert(name);
    }
    return {names.begin(), names.end()};
}

}  // namespace sinew
