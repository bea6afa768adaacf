#pragma once

#include <memory>
#include <string>

#include "core/require.h"
#include "graph/graph.h"
#include "sinew/description.h"

namespace sinew {

/// Where in the graph a node is being compiled.
struct Place {
    std::string id;  ///< A path of names, by which state is carried over to a rebuilt graph.
    const Origin* origin = nullptr;
    int depth = 0;
    int layer = 0;
    bool is_additive = false;     ///< Its clips must be difference clips.
    bool is_see_through = false;  ///< There is a pose under it.

    [[nodiscard]] Place below(const std::string& label) const {
        return {id + "/" + label, origin, depth + 1, layer, is_additive, is_see_through};
    }
};

/// A node's name, else its clip's, else its kind.
[[nodiscard]] std::string label_of(const NodeSpec& spec);

/// Turns specs into a `Graph`, and resolves names for the nodes. Everything here throws SpecError.
class Compiler {
public:
    /// Fills `graph`, which then refers to `description`.
    static void compile(const Description& description, Graph& graph, StateLayout& layout);

    [[nodiscard]] std::unique_ptr<Node> node(const NodeSpec& spec, Place place);
    [[nodiscard]] NodeInput input(const InputSpec& spec, const std::string& id, const Origin& origin);
    [[nodiscard]] const Parameter& parameter(const std::string& name, const Origin& origin) const;
    [[nodiscard]] int clip(const std::string& name, const Origin& origin) const;
    [[nodiscard]] int mask(const std::string& name, const Origin& origin) const;
    [[nodiscard]] int sync_group(const std::string& name);
    [[nodiscard]] SyncGroupSpec sync_settings(const std::string& name) const;
    [[nodiscard]] EventId event(const std::string& name);

    const Description& description;
    Graph& graph;
    StateLayout& layout;

private:
    Compiler(const Description& character, Graph& out_graph, StateLayout& out_layout);

    void add_parameters();
    void add_masks();
    void add_layers();
};

}  // namespace sinew
