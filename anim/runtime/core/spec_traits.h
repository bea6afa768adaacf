#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include <glm/detail/qualifier.hpp>

#include "sinew/graph_spec.h"

// The kinds of type that a spec's field may have, for code that walks `fields` lists.
namespace sinew {

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

template <class T>
constexpr bool is_glm_vector = false;
template <glm::length_t Length>
constexpr bool is_glm_vector<glm::vec<Length, float>> = true;

template <class T>
constexpr bool has_origin = requires(T spec) {
    spec.origin;
};

struct FieldIgnorer {
    void operator()(const char*, auto, const char*) const noexcept {}
};

template <class T>
constexpr bool has_fields = requires {
    T::fields(FieldIgnorer());
};

/// The field that says which settings a node has.
struct NodeType {
    NodeKind kind = NodeKind::clip;

    template <class Visit>
    static void fields(Visit&& visit) {
        visit("type", &NodeType::kind, "The kind of node.");
    }
};

/// Calls `visit` with each thing whose fields make up `spec`. Files keep a node flat, so that is its type, the settings
/// of that type, then the node itself. A visitor that changes the type is next given the new type's settings.
template <class Spec, class Visit>
void for_each_part(Spec& spec, const Visit& visit) {
    if constexpr (std::is_same_v<Spec, NodeSpec>) {
        NodeType type{spec.kind()};
        visit(type);
        if (type.kind != spec.kind()) spec.settings = settings_for(type.kind);
        std::visit(visit, spec.settings);
    } else if constexpr (std::is_same_v<Spec, const NodeSpec>) {
        const NodeType type{spec.kind()};
        visit(type);
        std::visit(visit, spec.settings);
    }
    visit(spec);
}

}  // namespace sinew
