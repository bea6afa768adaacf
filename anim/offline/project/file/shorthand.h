#pragma once

#include <string_view>

#include "project/file/json_tree.h"
#include "sinew/character_file.h"

// The short forms that make the file pleasant by hand. Reading expands them and writing makes them, so that all
// else deals only in `fields` lists.
namespace sinew {

/// The field that a bare string stands for, as in `"children": ["walk", "run"]`. Empty if there is none.
template <class Spec>
constexpr std::string_view string_field = {};
template <>
inline constexpr std::string_view string_field<InputSpec> = "parameter";
template <>
inline constexpr std::string_view string_field<NodeSpec> = "clip";
template <>
inline constexpr std::string_view string_field<TakeSpec> = "clip";
template <>
inline constexpr std::string_view string_field<MaskPartSpec> = "joint";
template <>
inline constexpr std::string_view string_field<AdditiveSpec> = "reference";

/// Lists whose one item may be written without brackets.
template <class Item>
constexpr bool may_stand_alone =
    std::is_same_v<Item, ConditionSpec> || std::is_same_v<Item, SourceSpec> || std::is_same_v<Item, std::string>;

/// Any spec that has no short forms of its own.
struct NoShorthand {
    template <class Spec>
    NoShorthand(const Spec&) noexcept {}
};

// The spec only picks the overload. These throw SpecError.
inline void expand(Json&, NoShorthand) {}
void expand(Json& json, const InputSpec&);
void expand(Json& json, const ConditionSpec&);
void expand(Json& json, const NodeSpec&);
void expand(Json& json, const ParameterSpec&);
void expand(Json& json, const ClipSpec&);

inline void shorten(Json&, NoShorthand) {}
void shorten(Json& json, const InputSpec& input);
void shorten(Json& json, const ConditionSpec& condition);
void shorten(Json& json, const NodeSpec& node);
void shorten(Json& json, const ParameterSpec& parameter);
void shorten(Json& json, const ClipSpec& clip);

/// Gives `json` another value, in the same place and with the same comments.
void replace_value(Json& json, Json value);

// Each key in `Origin::unknown_fields` starts with one of these, so that no name in a file can be mistaken.
constexpr char comment_mark = '/';  ///< Then the field whose comments it holds; alone, it holds the spec's.
constexpr char unknown_mark = '?';  ///< Then the unknown field's name.

}  // namespace sinew
