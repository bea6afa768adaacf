#include "app/scene/variant.h"

#include <algorithm>

#include "app/scene/input.h"
#include "app/scene/scene_helpers.h"
#include "sinew/description.h"

namespace sinew {
namespace {

std::string weight_name(const Clip& clip) {
    return std::string(setting::weight_prefix) + clip.name;
}

void replace_layers(GraphSpec& graph, NodeSpec root) {
    graph.layers = {{.name = "base", .root = std::move(root)}};
}

void play_alone(Description& description, const Clip& clip, bool is_held) {
    ClipNodeSpec played{.clip = clip.name, .loops = 0};
    if (is_held) {
        add_parameter(description.graph, {.name = setting::clip_time});
        played.time = InputSpec{.parameter = setting::clip_time};
        played.time_range = {0.0f, std::max(clip.duration, 1e-6f)};
    }
    NodeSpec node{.settings = std::move(played)};
    if (clip.is_additive())
        node = {.settings = OverlayNodeSpec{.is_additive = true}, .children = {{.settings = EmptyNodeSpec{}}, node}};
    replace_layers(description.graph, std::move(node));
    description.post.lock_feet = false;
}

void blend_by_hand(Description& description) {
    NodeSpec average{.settings = AverageNodeSpec{}};
    for (const Clip& clip : description.clips) {
        if (clip.is_additive()) continue;
        add_parameter(description.graph, {.name = weight_name(clip)});
        average.children.push_back(
            {.settings = ClipNodeSpec{.clip = clip.name, .loops = 0}, .weight = {.parameter = weight_name(clip)}});
    }
    if (!average.children.empty()) replace_layers(description.graph, std::move(average));
}

void loosen_sync(GraphSpec& graph, const Variant& variant) {
    if (std::ranges::find(graph.sync_groups, gait_group, &SyncGroupSpec::name) == graph.sync_groups.end()) {
        graph.sync_groups.emplace_back();
    }
    for (SyncGroupSpec& group : graph.sync_groups) {
        if (variant.without_phase_sync) group.match_steps = false;
        if (variant.without_blended_period) group.blend_period = false;
    }
}

}  // namespace

Variant variant_for(const Input& input) {
    const auto first_weight = input.values.lower_bound(setting::weight_prefix);
    return {.clip = input.clip,
            .holds_clip = !input.clip.empty() && input.values.contains(setting::clip_time),
            .is_manual = first_weight != input.values.end() && first_weight->first.starts_with(setting::weight_prefix),
            .without_phase_sync = input.value(setting::phase_sync, 1.0f) < 0.5f,
            .without_blended_period = input.value(setting::blend_period, 1.0f) < 0.5f};
}

Character make_variant(const Character& character, const Variant& variant) {
    if (variant == Variant{}) return character;
    Description description = character.description();
    if (const auto clip = std::ranges::find(description.clips, variant.clip, &Clip::name);
        clip != description.clips.end()) {
        play_alone(description, *clip, variant.holds_clip);
    } else if (variant.is_manual) {
        blend_by_hand(description);
    }
    if (variant.without_phase_sync || variant.without_blended_period) loosen_sync(description.graph, variant);
    return make_character(std::move(description));
}

}  // namespace sinew
