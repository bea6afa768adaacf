#include "graph/compiler.h"

#include <algorithm>

#include "core/failure.h"
#include "graph/mask.h"
#include "graph/matching/matching_node.h"
#include "graph/nodes/machine.h"
#include "graph/nodes/nodes.h"
#include "sinew/limits.h"
#include "sinew/names.h"

namespace sinew {
namespace {

int find_or_raise(std::span<const std::string> names, const std::string& name, const char* kind, const Origin& origin) {
    const int index = index_of(names, name);
    if (index < 0) raise_error(SpecError(origin, unknown_name(kind, name, names)));
    return index;
}

std::unique_ptr<Node> make_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    switch (spec.kind()) {
        case NodeKind::clip: return make_clip_node(spec, compiler, place);
        case NodeKind::empty: return make_empty_node(compiler, place);
        case NodeKind::average: return make_average_node(spec, compiler, place);
        case NodeKind::blend1d:
        case NodeKind::bilinear:
        case NodeKind::triangle:
        case NodeKind::blend2d: return make_space_node(spec, compiler, place);
        case NodeKind::overlay:
        case NodeKind::additive: return make_overlay_node(spec, compiler, place);
        case NodeKind::manoeuvre: return make_manoeuvre_node(spec, compiler, place);
        case NodeKind::matching: return std::make_unique<MatchingNode>(spec, compiler, place);
        case NodeKind::machine: return std::make_unique<MachineNode>(spec, compiler, place);
    }
    raise_error(SpecError(spec.origin, "unknown kind of node"));
}

void require_child_count(const NodeSpec& spec) {
    const std::size_t count = spec.children.size();
    const auto require = [&](bool holds, const char* wanted) {
        if (holds) return;
        raise_error(SpecError(
            spec.origin, "\"" + label_of(spec) + "\" has " + std::to_string(count) + " children, but a node of type " +
                             enum_names(spec.kind())[static_cast<std::size_t>(spec.kind())] + " takes " + wanted));
    };
    switch (spec.kind()) {
        case NodeKind::clip:
        case NodeKind::matching:
        case NodeKind::empty: return require(count == 0, "none");
        case NodeKind::overlay:
        case NodeKind::additive: return require(count == 2, "two");
        case NodeKind::triangle: return require(count == 3, "three");
        case NodeKind::bilinear: return require(count == 4, "four");
        default: return require(count > 0, "at least one");
    }
}

}  // namespace

std::string label_of(const NodeSpec& spec) {
    if (!spec.name.empty()) return spec.name;
    return spec.kind() == NodeKind::clip ? spec.clip()
                                         : enum_names(spec.kind()).at(static_cast<std::size_t>(spec.kind()));
}

Compiler::Compiler(const Description& character, Graph& out_graph, StateLayout& out_layout)
    : description(character), graph(out_graph), layout(out_layout) {}

void Compiler::compile(const Description& description, Graph& graph, StateLayout& layout) {
    Compiler compiler(description, graph, layout);
    graph.clip_names = names_of(description.clips);
    graph.event_names = {"foot_down_left", "foot_down_right"};
    (void)compiler.sync_group(gait_group);
    compiler.add_parameters();
    compiler.add_masks();
    compiler.add_layers();

    // Room for several loops of everything in one update.
    std::size_t events = 24;
    for (const ClipPlayer& player : graph.players) events += 4 * player.events.size();
    std::size_t in_one_clip = 0;
    for (const Clip& clip : description.clips) in_one_clip = std::max(in_one_clip, clip.events.size());
    graph.max_events = static_cast<int>(std::min<std::size_t>(events + in_one_clip * graph.layers.size(), 4096));
    add_voice_players(compiler);
    if (graph.players.size() > UINT16_MAX)
        raise_error(
            Error("the graph's takes and clip nodes, with two more for each clip, are past the limit of 65535"));

    // A steady frame reads nothing from the end of its plan to the modifiers' state.
    graph.plan = layout.add<PlanStep>(graph.max_steps);
    graph.events = layout.add<Event>(graph.max_events);
    graph.voices = layout.add<Voice>(graph.layers.size() * voices_per_layer);
    for (Mask& mask : std::span(graph.masks).subspan(1)) mask.own_rows = layout.add<Row>(mask.rows.size());
    if (!graph.histories.empty()) graph.journal.emplace(layout, graph);
}

void Compiler::add_parameters() {
    graph.parameter_names = names_of(description.graph.parameters);
    require_unique(graph.parameter_names, "parameter", description.graph.origin);
    const Slot<float> values = graph.parameter_values = layout.add<float>(description.graph.parameters.size());
    for (const ParameterSpec& spec : description.graph.parameters) {
        require_within(spec.initial, -largest_number, largest_number, "default", spec.origin);
        Parameter parameter{{static_cast<std::uint32_t>(values.offset + graph.parameters.size() * sizeof(float))}};
        if (spec.kind == ParameterKind::trigger) {
            parameter.use = layout.add<TriggerUse>();
            parameter.is_trigger = true;
            graph.triggers.push_back(parameter);
        }
        graph.parameters.push_back(parameter);
    }
}

void Compiler::add_masks() {
    require_unique(names_of(description.graph.masks), "mask", description.graph.origin);
    graph.masks.push_back(make_mask("", std::vector<float>(description.skeleton.joint_count(), 1.0f), description));
    const auto add = [this](const MaskSpec& spec) {
        graph.masks.push_back(make_mask(spec.name, joint_weights(spec, description.skeleton), description));
        graph.mask_names.push_back(spec.name);
    };
    std::ranges::for_each(description.graph.masks, add);
    const MaskSpec upper_body = upper_body_mask(description);
    if (!upper_body.parts.empty() && index_of(graph.mask_names, upper_body.name) < 0) add(upper_body);
}

void Compiler::add_layers() {
    const std::vector<LayerSpec>& layers = description.graph.layers;
    if (layers.size() > limits::layers) {
        raise_error(
            SpecError(layers[limits::layers].origin, "the limit is " + std::to_string(limits::layers) + " layers"));
    }
    if (!layers.empty() && layers[0].mode == LayerMode::additive) {
        raise_error(SpecError(layers[0].origin, "the first layer cannot be additive: there is no pose to add to"));
    }
    const auto finish_layer = [this](const std::string& name, const Node* root, int own_mask) {
        const int index = static_cast<int>(graph.layers.size());
        graph.layers.push_back({root ? root->as_machine() : nullptr, own_mask});
        graph.layer_names.push_back(!name.empty() ? name : index == 0 ? "base" : std::to_string(index));
        graph.root = make_voices_node(std::move(graph.root), index, *this);
    };
    graph.root =
        layers.empty() ? make_empty_node(*this, {}) : node(layers[0].root, {.id = "base", .origin = &layers[0].origin});
    finish_layer(layers.empty() ? "" : layers[0].name, graph.root.get(), 0);
    for (std::size_t index = 1; index < layers.size(); ++index) {
        const LayerSpec& layer = layers[index];
        const Place place{.id = "layer " + (layer.name.empty() ? std::to_string(index) : layer.name),
                          .origin = &layer.origin,
                          .layer = static_cast<int>(index)};
        graph.root = make_layer_node(std::move(graph.root), layer, *this, place);
        finish_layer(layer.name, graph.nodes.at(&layer.root), mask(layer.mask, layer.origin));
        graph.layers.back().space = layer.space;
    }
}

std::unique_ptr<Node> Compiler::node(const NodeSpec& spec, Place place) {
    if (spec.origin.line != 0) place.origin = &spec.origin;
    if (place.depth >= limits::graph_depth) {
        raise_error(
            SpecError(*place.origin, "the limit is " + std::to_string(limits::graph_depth) + " levels of nodes"));
    }
    if (graph.nodes.size() >= limits::graph_nodes) {
        raise_error(SpecError(*place.origin, "the limit is " + std::to_string(limits::graph_nodes) + " nodes"));
    }
    const Node*& entry = graph.nodes[&spec];
    require_child_count(spec);
    std::unique_ptr<Node> compiled = make_node(spec, *this, place);
    entry = compiled.get();
    return compiled;
}

NodeInput Compiler::input(const InputSpec& spec, const std::string& id, const Origin& origin) {
    require_within(spec.value, -largest_number, largest_number, "a value", origin);
    require_within(spec.smoothing, 0.0f, largest_number, "smoothing", origin);
    if (spec.parameter.empty()) return {.constant = spec.value};
    // After four time constants a critically damped spring has covered 91% of the way.
    return {.parameter = parameter(spec.parameter, origin).value,
            .follower = layout.add_kept<NodeInput::Follower>(id + "=" + spec.parameter),
            .stiffness = spec.smoothing > 1e-4f ? 4.0f / spec.smoothing : 0.0f,
            .is_constant = false};
}

const Parameter& Compiler::parameter(const std::string& name, const Origin& origin) const {
    return graph.parameters[find_or_raise(graph.parameter_names, name, "parameter", origin)];
}

int Compiler::clip(const std::string& name, const Origin& origin) const {
    return find_or_raise(graph.clip_names, name, "clip", origin);
}

int Compiler::mask(const std::string& name, const Origin& origin) const {
    return name.empty() ? 0 : 1 + find_or_raise(graph.mask_names, name, "mask", origin);
}

int Compiler::sync_group(const std::string& name) {
    const int known = index_of(names_of(graph.groups), name);
    if (known >= 0) return known;
    graph.groups.push_back({name, layout.add_kept<SyncState>("sync " + name)});
    return static_cast<int>(graph.groups.size()) - 1;
}

SyncGroupSpec Compiler::sync_settings(const std::string& name) const {
    const int index = index_of(names_of(description.graph.sync_groups), name);
    return index < 0 ? SyncGroupSpec{} : description.graph.sync_groups[index];
}

EventId Compiler::event(const std::string& name) {
    if (index_of(graph.event_names, name) < 0) graph.event_names.push_back(name);
    return EventId{index_of(graph.event_names, name)};
}

}  // namespace sinew
