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
    description.post.lean.reset();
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

bool warps_stride(const NodeSpec& node) {
    const auto* blend = node.as<BlendNodeSpec>();
    return (blend && blend->warp == Warping::stride) ||
           (node.as<ManoeuvreNodeSpec>() && warps_stride(node.children[0]));
}

/// A gait that does not warp comes to rest in mid-stride, and would never reach the step that a stop waits for.
void stop_at_once(NodeSpec& machine) {
    for (TransitionSpec& each : machine.transitions()) {
        const auto source = std::ranges::find(machine.children, each.from, &NodeSpec::name);
        if (source != machine.children.end() && warps_stride(*source)) each.exit_time.reset();
    }
}

void simplify(NodeSpec& node, const Description& description, const Variant& variant) {
    if (node.as<MachineNodeSpec>() && variant.without_warping) stop_at_once(node);
    if (node.as<ManoeuvreNodeSpec>() && variant.without_manoeuvres) node.children.resize(1);
    if (auto* blend = node.as<BlendNodeSpec>(); blend && blend->warp == Warping::stride && variant.without_warping) {
        blend->warp = Warping::none;
        std::erase_if(node.children, [&description](const NodeSpec& child) {
            return child.kind() == NodeKind::clip && !description.travels(description.find_clip(child.clip()));
        });
    }
    for (NodeSpec& child : node.children) simplify(child, description, variant);
}

}  // namespace

Variant variant_for(const Input& input) {
    const auto first_weight = input.values.lower_bound(setting::weight_prefix);
    const auto is_off = [&input](const char* name) { return input.value(name, 1.0f) < 0.5f; };
    return {.clip = input.clip,
            .holds_clip = !input.clip.empty() && input.values.contains(setting::clip_time),
            .is_manual = first_weight != input.values.end() && first_weight->first.starts_with(setting::weight_prefix),
            .without_phase_sync = is_off(setting::phase_sync),
            .without_blended_period = is_off(setting::blend_period),
            .without_lean = is_off(setting::body_lean),
            .without_warping = is_off(setting::warping),
            .without_manoeuvres = is_off(setting::manoeuvres),
            .without_springs = is_off(setting::spring_bones),
            .without_constraints = is_off(setting::twist_joints)};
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
    for (LayerSpec& layer : description.graph.layers) simplify(layer.root, description, variant);
    if (variant.without_lean) description.post.lean.reset();
    if (variant.without_springs) description.post.springs.reset();
    if (variant.without_constraints) description.post.constraints.reset();
    return make_character(std::move(description));
}

}  // namespace sinew
