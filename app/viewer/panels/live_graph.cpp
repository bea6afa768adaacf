#include "app/viewer/panels/live_graph.h"

#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

const NodeSpec* running_node(const Workbench& bench, const NodePath& path) {
    const GraphSpec& edited = bench.document().graph;
    if (!find_node(edited, path) || bench.sets_graph_aside()) return nullptr;
    const std::vector<LayerSpec>& layers = bench.actor().description().graph.layers;
    if (path.layer >= std::ssize(layers) || layers[path.layer].name != edited.layers[path.layer].name) return nullptr;

    const NodeSpec* own = &edited.layers[path.layer].root;
    const NodeSpec* running = &layers[path.layer].root;
    for (const int child : path.children) {
        own = &own->children[child];
        const int index = running->kind() == NodeKind::machine ? find_state(*running, own->name) : child;
        if (index < 0 || index >= std::ssize(running->children)) return nullptr;
        running = &running->children[index];
    }
    return running->kind() == own->kind() ? running : nullptr;
}

/// The running transition with the same ends, preferring the one in the same place in the list; or -1.
int matching_transition(const NodeSpec& running, const TransitionSpec& own, int place) {
    const int count = static_cast<int>(running.transitions().size());
    for (int step = 0; step < count; ++step) {
        const TransitionSpec& other = running.transitions()[(place + step) % count];
        if (other.from == own.from && other.to == own.to) return (place + step) % count;
    }
    return -1;
}

}  // namespace

MachineView live_machine(const Workbench& bench, const NodePath& path) {
    MachineView view{.current = -1};
    const NodeSpec* own = find_node(bench.document().graph, path);
    if (!own) return view;
    view.weights.resize(own->children.size());
    view.transitions.resize(own->transitions().size());
    const NodeSpec* running = running_node(bench, path);
    if (!running || running->kind() != NodeKind::machine) return view;

    const MachineView played = inspect_machine(bench.actor().instance, *running);
    view.progress = played.progress;
    view.state_progress = played.state_progress;
    for (int state = 0; state < std::ssize(own->children); ++state) {
        const int match = find_state(*running, own->children[state].name);
        if (match < 0 || match >= std::ssize(played.weights)) continue;
        view.weights[state] = played.weights[match];
        if (match == played.current) view.current = state;
    }
    for (int transition = 0; transition < std::ssize(own->transitions()); ++transition) {
        const int match = matching_transition(*running, own->transitions()[transition], transition);
        if (match < 0 || match >= std::ssize(played.transitions)) continue;
        view.transitions[transition] = played.transitions[match];
        if (match == played.transition) view.transition = transition;
    }
    return view;
}

std::optional<BlendView> live_blend(const Workbench& bench, const NodePath& path) {
    const NodeSpec* running = running_node(bench, path);
    if (!running || running->children.empty()) return std::nullopt;
    if (running->children.size() != find_node(bench.document().graph, path)->children.size()) return std::nullopt;
    BlendView view = inspect_blend(bench.actor().instance, *running);
    view.weights.resize(running->children.size());
    return view;
}

std::string transition_title(const TransitionSpec& transition) {
    return fmt::format("{} → {}", transition.from == "*" ? "any" : transition.from, transition.to);
}

std::string node_title(const NodeSpec& node) {
    if (!node.name.empty()) return node.name;
    return node.kind() == NodeKind::clip ? node.clip() : enum_names(node.kind())[static_cast<std::size_t>(node.kind())];
}

bool is_blend_space(const NodeSpec& node) {
    return node.as<BlendNodeSpec>() != nullptr;
}

}  // namespace sinew::viewer
