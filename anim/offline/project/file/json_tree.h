#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinew {

/// A JSON value that remembers its line, its comments and the order of its members.
struct Json {
    enum class Kind { null, boolean, number, string, array, object };

    Kind kind = Kind::null;
    int line = 0;
    std::string key;          ///< Its name, in an object.
    std::string text;         ///< A string's content, or a number or boolean as it is spelled.
    std::string comment;      ///< Those before it or on its line, with their slashes, a line each.
    std::vector<Json> items;  ///< An array's or an object's.

    [[nodiscard]] static Json boolean(bool value) { return {.kind = Kind::boolean, .text = value ? "true" : "false"}; }
    [[nodiscard]] static Json string(std::string value) { return {.kind = Kind::string, .text = std::move(value)}; }
    [[nodiscard]] static Json array(std::vector<Json> items = {}) {
        return {.kind = Kind::array, .items = std::move(items)};
    }
    [[nodiscard]] static Json object() { return {.kind = Kind::object}; }

    /// With the fewest digits that read back exactly. Throw Error if `value` is not finite.
    [[nodiscard]] static Json number(float value);
    [[nodiscard]] static Json number(double value);
    [[nodiscard]] static Json number(int value);

    /// Null if there is no such member.
    [[nodiscard]] const Json* find(std::string_view name) const noexcept;
    [[nodiscard]] Json* find(std::string_view name) noexcept;

    /// Appends a member, and returns this object.
    Json& add(std::string_view name, Json value);
};

/// Accepts what people write by hand: comments, trailing commas and lone backslashes.
/// Throws SpecError.
[[nodiscard]] Json parse_json(std::string_view text);

/// As a JSON string. It may be a path, in any bytes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Whatever fits on one line stays on one line.
[[nodiscard]] std::string format_json(const Json& json);

}  // namespace sinew
