#include "app/viewer/editing/graph_edits.h"

#include <algorithm>
#include <functional>

#include "sinew/character_file.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

void visit_nodes(NodeSpec& node, const std::function<void(NodeSpec&)>& visit) {
    visit(node);
    for (NodeSpec& child : node.children) visit_nodes(child, visit);
}

/// Changes each name it is given that is `from`.
struct Renamer {
    std::string from;
    std::string to;

    void operator()(std::string& name) const {
        if (name == from) name = to;
    }
};

template <class Items>
bool is_free(const std::string& name, const Items& items) {
    return !name.empty() && index_of(names_of(items), name) < 0;
}

std::string add_trigger(GraphSpec& graph, const std::string& name, const std::string& key) {
    graph.parameters.push_back(
        {.name = unique_name(name, names_of(graph.parameters)), .kind = ParameterKind::trigger, .key = key});
    return graph.parameters.back().name;
}

void replace_mask(GraphSpec& graph, const Renamer& rename) {
    for (LayerSpec& layer : graph.layers) {
        rename(layer.mask);
        visit_nodes(layer.root, [&](NodeSpec& node) {
            if (auto* overlay = node.as<OverlayNodeSpec>()) rename(overlay->mask);
        });
    }
}

/// How many children a kind starts with, and whether it can have no other number.
std::pair<std::size_t, bool> children_needed(NodeKind kind) {
    switch (kind) {
        case NodeKind::clip:
        case NodeKind::matching:
        case NodeKind::empty: return {0, true};
        case NodeKind::manoeuvre:
        case NodeKind::machine: return {1, false};
        case NodeKind::average:
        case NodeKind::blend1d: return {2, false};
        case NodeKind::overlay:
        case NodeKind::additive: return {2, true};
        case NodeKind::blend2d: return {3, false};
        case NodeKind::triangle: return {3, true};
        case NodeKind::bilinear: return {4, true};
    }
    return {0, true};
}

std::string first_clip(const NodeSpec& node) {
    if (node.kind() == NodeKind::clip) return node.clip();
    return node.children.empty() ? std::string() : first_clip(node.children.front());
}

}  // namespace

NodePath NodePath::child(int index) const {
    NodePath path = *this;
    path.children.push_back(index);
    return path;
}

NodePath NodePath::parent() const {
    NodePath path = *this;
    if (!path.children.empty()) path.children.pop_back();
    return path;
}

const NodeSpec* find_node(const GraphSpec& graph, const NodePath& path) {
    if (path.layer < 0 || path.layer >= std::ssize(graph.layers)) return nullptr;
    const NodeSpec* node = &graph.layers[path.layer].root;
    for (const int child : path.children) {
        if (child < 0 || child >= std::ssize(node->children)) return nullptr;
        node = &node->children[child];
    }
    return node;
}

NodeSpec* find_node(GraphSpec& graph, const NodePath& path) {
    return const_cast<NodeSpec*>(find_node(static_cast<const GraphSpec&>(graph), path));
}

int find_state(const NodeSpec& machine, const std::string& name) {
    const auto found = std::ranges::find(machine.children, name, &NodeSpec::name);
    return found == machine.children.end() ? -1 : static_cast<int>(found - machine.children.begin());
}

std::string unique_name(const std::string& wanted, std::span<const std::string> taken) {
    std::string name = wanted;
    for (int number = 2; index_of(taken, name) >= 0; ++number) name = wanted + "_" + std::to_string(number);
    return name;
}

int add_state(GraphSpec& graph, NodeSpec& machine, const NewState& state) {
    const std::string name = unique_name(state.name.empty() ? state.clip : state.name, names_of(machine.children));
    machine.children.push_back(
        {.name = name, .settings = ClipNodeSpec{.clip = state.clip, .loops = state.plays_once ? 1 : 0}});
    const std::string home = machine.children.front().name;
    if (!state.key.empty()) {
        const ConditionSpec pressed{.parameter = add_trigger(graph, name, state.key)};
        machine.transitions().push_back({.to = name, .when = {pressed}, .duration = 0.15f, .priority = 1});
        if (!state.plays_once) machine.transitions().push_back({.from = name, .to = home, .when = {pressed}});
    }
    if (state.plays_once && name != home)
        machine.transitions().push_back({.from = name, .to = home, .exit_time = 0.9f});
    return static_cast<int>(machine.children.size()) - 1;
}

bool rename_state(NodeSpec& machine, int state, const std::string& name) {
    if (name == "*" || !is_free(name, machine.children)) return false;
    const Renamer rename{machine.children[state].name, name};
    machine.children[state].name = name;
    for (TransitionSpec& transition : machine.transitions()) {
        for (std::string* end : {&transition.from, &transition.to, &transition.via}) rename(*end);
    }
    return true;
}

void remove_state(NodeSpec& machine, int state) {
    const Renamer forget{machine.children[state].name, ""};
    machine.children.erase(machine.children.begin() + state);
    std::erase_if(machine.transitions(),
                  [&](const TransitionSpec& other) { return other.from == forget.from || other.to == forget.from; });
    for (TransitionSpec& transition : machine.transitions()) forget(transition.via);
}

int connect_states(GraphSpec& graph, NodeSpec& machine, const std::string& from, const std::string& to) {
    TransitionSpec transition{.from = from, .to = to};
    if (from == "*") {
        transition.when = {{.parameter = add_trigger(graph, to, "")}};
    } else {
        transition.exit_time = 1.0f;
    }
    machine.transitions().push_back(transition);
    return static_cast<int>(machine.transitions().size()) - 1;
}

void change_kind(NodeSpec& node, NodeKind kind, const std::string& spare_clip) {
    const std::string own_clip = first_clip(node);
    const std::string& clip = own_clip.empty() ? spare_clip : own_clip;
    const auto [count, is_exact] = children_needed(kind);
    const std::optional<BlendNodeSpec> old_blend =
        node.as<BlendNodeSpec>() ? std::optional(*node.as<BlendNodeSpec>()) : std::nullopt;
    node.settings = kind == NodeKind::clip ? ClipNodeSpec{clip} : settings_for(kind);
    if (auto* matching = node.as<MatchingNodeSpec>()) matching->takes = {{clip}};
    if (auto* blend = node.as<BlendNodeSpec>(); blend && old_blend) *blend = {blend->shape, old_blend->x, old_blend->y};
    if (is_exact || kind == NodeKind::manoeuvre || node.children.size() < count)
        node.children.resize(count, clip_node(clip));

    for (int i = 0; i < std::ssize(node.children); ++i) {
        NodeSpec& child = node.children[i];
        const bool is_plane = kind == NodeKind::blend2d || kind == NodeKind::triangle || kind == NodeKind::bilinear;
        const int row = i / 2;
        child.at = is_plane ? glm::vec2(i % 2, row) : glm::vec2(kind == NodeKind::blend1d ? i : 0, 0);
        if (kind == NodeKind::machine && child.name.empty()) child.name = unique_name(clip, names_of(node.children));
    }
    // An ordinary clip cannot be added to a pose, and which difference clip to use is the user's choice.
    if (kind == NodeKind::additive) node.children[1] = {.settings = EmptyNodeSpec{}};
}

void add_child(NodeSpec& node, const std::string& clip) {
    NodeSpec child = clip_node(clip);
    if (node.kind() != NodeKind::average && node.kind() != NodeKind::manoeuvre) {
        for (const NodeSpec& other : node.children) child.at.x = std::max(child.at.x, other.at.x + 1.0f);
    }
    node.children.push_back(child);
}

bool rename_parameter(CharacterFile& document, int parameter, const std::string& name) {
    GraphSpec& graph = document.graph;
    if (!is_free(name, graph.parameters)) return false;
    const Renamer rename{graph.parameters[parameter].name, name};
    graph.parameters[parameter].name = name;
    for (GoalSpec& goal : document.post.goals) rename(goal.weight_parameter);
    for (LayerSpec& layer : graph.layers) {
        rename(layer.weight.parameter);
        visit_nodes(layer.root, [&](NodeSpec& node) {
            rename(node.weight.parameter);
            if (auto* played = node.as<ClipNodeSpec>()) {
                rename(played->rate.parameter);
                rename(played->start.parameter);
                if (played->time) rename(played->time->parameter);
            }
            if (auto* blend = node.as<BlendNodeSpec>()) {
                rename(blend->x.parameter);
                rename(blend->y.parameter);
            }
            if (auto* overlay = node.as<OverlayNodeSpec>()) rename(overlay->amount.parameter);
            if (auto* manoeuvre = node.as<ManoeuvreNodeSpec>()) {
                for (InputSpec* input : {&manoeuvre->speed, &manoeuvre->turn, &manoeuvre->distance})
                    rename(input->parameter);
            }
            if (auto* matching = node.as<MatchingNodeSpec>()) {
                for (InputSpec* input : {&matching->speed, &matching->turn, &matching->turn_rate, &matching->distance})
                    rename(input->parameter);
                for (TakeSpec& take : matching->takes) rename(take.tag);
            }
            if (!node.as<MachineNodeSpec>()) return;
            for (TransitionSpec& transition : node.transitions()) {
                for (ConditionSpec& condition : transition.when) rename(condition.parameter);
            }
        });
    }
    return true;
}

bool rename_mask(GraphSpec& graph, int mask, const std::string& name) {
    if (!is_free(name, graph.masks)) return false;
    replace_mask(graph, {graph.masks[mask].name, name});
    graph.masks[mask].name = name;
    return true;
}

void remove_mask(GraphSpec& graph, int mask) {
    replace_mask(graph, {graph.masks[mask].name, ""});
    graph.masks.erase(graph.masks.begin() + mask);
}

}  // namespace sinew::viewer
