#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include <glm/detail/qualifier.hpp>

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

}  // namespace sinew
