#pragma once

#include "core/spec_traits.h"
#include "project/file/shorthand.h"

namespace sinew {

/// Puts back the unknown fields and the comments that a spec was read with.
void restore_the_rest(const Origin& origin, Json& json);

[[nodiscard]] Json to_json(const SourceSpec& source);
[[nodiscard]] Json to_json(const std::vector<RoleSpec>& roles);

template <class T>
[[nodiscard]] Json to_json(const T& value);

template <class Spec>
[[nodiscard]] Json spec_to_json(const Spec& spec) {
    Json json = Json::object();
    for_each_part(spec, [&json]<class Part>(const Part& part) {
        const Part defaults{};
        Part::fields([&](const char* name, auto member, const char*) {
            const auto& value = part.*member;
            bool has_more = false;
            if constexpr (has_origin<std::remove_cvref_t<decltype(value)>>)
                has_more = !value.origin.unknown_fields.empty();
            if (has_more || value != defaults.*member) json.add(name, to_json(value));
        });
    });
    shorten(json, spec);
    if constexpr (has_origin<Spec>) restore_the_rest(spec.origin, json);
    if (json.items.size() == 1 && json.items[0].key == string_field<Spec> && !string_field<Spec>.empty()) {
        json.comment += json.items[0].comment;
        replace_value(json, json.items[0]);
    }
    return json;
}

/// Any field of a spec as the file has it: in its shortest form, and without the fields that are at their defaults.
template <class T>
Json to_json(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        return Json::boolean(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return Json::number(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return Json::string(value);
    } else if constexpr (std::is_enum_v<T>) {
        return Json::string(enum_names(T{})[static_cast<std::size_t>(value)]);
    } else if constexpr (is_glm_vector<T>) {
        Json json = Json::array();
        for (int axis = 0; axis < T::length(); ++axis) json.items.push_back(Json::number(value[axis]));
        return json;
    } else if constexpr (is_optional<T>) {
        return value ? to_json(*value) : Json();
    } else if constexpr (is_list<T>) {
        Json json = Json::array();
        for (const auto& item : value) json.items.push_back(to_json(item));
        const bool is_one_string = json.items.size() == 1 && json.items[0].kind == Json::Kind::string;
        return std::is_same_v<T, std::vector<ConditionSpec>> && is_one_string ? json.items[0] : json;
    } else {
        return spec_to_json(value);
    }
}

}  // namespace sinew
