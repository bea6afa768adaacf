#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/graph_spec.h"

// Edits that touch several parts of a graph at once, so that every name in it still refers to something.
namespace sinew {
struct CharacterFile;
}  // namespace sinew

namespace sinew::viewer {

/// Finds a node again after the graph has been copied: a layer, then a child at each level.
struct NodePath {
    int layer = 0;
    std::vector<int> children;

    bool operator==(const NodePath&) const = default;

    [[nodiscard]] NodePath child(int index) const;
    [[nodiscard]] NodePath parent() const;  ///< A layer's root is its own parent.
};

/// Null if the path leads nowhere.
[[nodiscard]] NodeSpec* find_node(GraphSpec& graph, const NodePath& path);
[[nodiscard]] const NodeSpec* find_node(const GraphSpec& graph, const NodePath& path);

/// -1 if the machine has no such state.
[[nodiscard]] int find_state(const NodeSpec& machine, const std::string& name);

/// `wanted`, numbered if it is taken.
[[nodiscard]] std::string unique_name(const std::string& wanted, std::span<const std::string> taken);

struct NewState {
    std::string name;
    std::string clip;
    std::string key;         ///< If given, a new trigger on this key enters the state from any other.
    bool plays_once = true;  ///< And then goes back to the machine's first state.
};

/// Returns the state's index.
int add_state(GraphSpec& graph, NodeSpec& machine, const NewState& state);

/// Returns false, and does nothing, if the name is empty, `*` or taken.
bool rename_state(NodeSpec& machine, int state, const std::string& name);

/// With the transitions that lead to it or from it.
void remove_state(NodeSpec& machine, int state);

/// Returns the transition's index. It waits for the end of `from`; one from `*` waits for a new trigger.
int connect_states(GraphSpec& graph, NodeSpec& machine, const std::string& from, const std::string& to);

/// Keeps what the node played, as the first child of its new kind, and adds what that kind needs in order to build.
void change_kind(NodeSpec& node, NodeKind kind, const std::string& spare_clip);

/// Adds a clip to an average or an open-ended blend space, at a free point.
void add_child(NodeSpec& node, const std::string& clip);

/// Both return false, and do nothing, if the name is empty or taken.
bool rename_parameter(CharacterFile& document, int parameter, const std::string& name);
bool rename_mask(GraphSpec& graph, int mask, const std::string& name);

/// What used the mask then reaches every joint.
void remove_mask(GraphSpec& graph, int mask);

}  // namespace sinew::viewer
