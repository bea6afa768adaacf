#include <algorithm>
#include <charconv>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include "core/spec_traits.h"
#include "import/text.h"
#include "project/file/shorthand.h"
#include "project/file/syntax.h"
#include "sinew/files.h"
#include "sinew/limits.h"
#include "sinew/names.h"

namespace sinew {
namespace {

using Kind = Json::Kind;

[[noreturn]] void refuse(const Json& json, std::string_view field, std::string_view expected) {
    const std::array<std::string, 6> found{"null",
                                           json.text,
                                           json.text,
                                           '"' + json.text.substr(0, 60) + '"',
                                           "a list of " + std::to_string(json.items.size()),
                                           "an object"};
    throw SpecError({json.line}, fmt::format("\"{}\" must be {}, not {}", field, expected,
                                             found[static_cast<std::size_t>(json.kind)]));
}

void require(const Json& json, Kind kind, std::string_view field, std::string_view expected) {
    if (json.kind != kind) refuse(json, field, expected);
}

template <class Number>
Number read_number(const Json& json, std::string_view field) {
    const char* expected = std::is_integral_v<Number> ? "a whole number" : "a number";
    require(json, Kind::number, field, expected);
    Number value{};
    const char* end = json.text.data() + json.text.size();
    const auto result = [&] {
        if constexpr (std::is_integral_v<Number>) {
            return std::from_chars(json.text.data(), end, value);
        } else {
            return fast_float::from_chars(json.text.data(), end, value);
        }
    }();
    if (result.ec != std::errc() || !std::isfinite(static_cast<double>(value)))
        refuse(json, field, fmt::format("{} of ordinary size", expected));
    // Some programs write a whole number as 1.0.
    const std::string_view rest(result.ptr, end);
    if (!rest.empty() && (rest[0] != '.' || rest.find_first_not_of('0', 1) != std::string_view::npos)) {
        refuse(json, field, expected);
    }
    return value;
}

int read_choice(const Json& json, std::string_view field, std::span<const char* const> choices) {
    const std::vector<std::string> names(choices.begin(), choices.end());
    require(json, Kind::string, field, fmt::format("a word such as \"{}\"", names.back()));
    const int index = index_of(names, json.text);
    if (index < 0) throw SpecError({json.line}, unknown_name(field, json.text, names));
    return index;
}

/// A Windows path pasted in as it is has had the "\r" of "clips\run.fbx" read as an escape.
std::string with_forward_slashes(std::string_view path) {
    constexpr std::string_view escaped = "\b\f\n\r\t";
    std::string result;
    for (const char letter : path) {
        if (const std::size_t index = escaped.find(letter); index != std::string_view::npos) {
            result += {'/', "bfnrt"[index]};
        } else {
            result += letter == '\\' ? '/' : letter;
        }
    }
    return result;
}

/// Removes and returns the comments in and on `json`.
std::string take_comments(Json& json) {
    std::string comments = std::exchange(json.comment, {});
    for (Json& item : json.items) comments += take_comments(item);
    return comments;
}

/// Keeps in `origin` what a spec's fields could not hold: unknown members, and comments no inner spec has taken.
void keep_the_rest(Json& json, std::span<const std::string> known, Origin& origin) {
    Json rest = Json::object();
    const auto keep = [&rest](std::string_view field, std::string comments) {
        if (!comments.empty()) rest.add(comment_mark + std::string(field), Json::string(std::move(comments)));
    };
    keep("", std::exchange(json.comment, {}));
    for (Json& member : json.items) {
        if (index_of(known, member.key) >= 0) {
            keep(member.key, take_comments(member));
        } else {
            const std::string key = unknown_mark + member.key;
            rest.add(key, std::exchange(member, {}));
        }
    }
    origin = {json.line, rest.items.empty() ? "" : format_json(rest)};
}

class Reader {
public:
    std::vector<SpecError> warnings;

    template <class T>
    void read(Json& json, std::string_view field, T& out) {
        if constexpr (std::is_same_v<T, bool>) {
            require(json, Kind::boolean, field, "true or false");
            out = json.text == "true";
        } else if constexpr (std::is_arithmetic_v<T>) {
            out = read_number<T>(json, field);
        } else if constexpr (std::is_same_v<T, std::string>) {
            if (json.kind != Kind::null) require(json, Kind::string, field, "a string");
            out = json.text;
        } else if constexpr (std::is_enum_v<T>) {
            out = static_cast<T>(read_choice(json, field, enum_names(T{})));
        } else if constexpr (is_glm_vector<T>) {
            if (json.kind != Kind::array || std::ssize(json.items) != T::length()) {
                refuse(json, field, fmt::format("a list of {} numbers", T::length()));
            }
            for (int axis = 0; axis < T::length(); ++axis) read(json.items[axis], field, out[axis]);
        } else if constexpr (is_optional<T>) {
            out.reset();
            if (json.kind != Kind::null) read(json, field, out.emplace());
        } else if constexpr (is_list<T>) {
            read_list(json, field, out);
        } else {
            read_spec(json, field, out);
        }
    }

    void read(Json& json, std::string_view field, SourceSpec& out) {
        if (json.kind != Kind::string || json.text.empty()) refuse(json, field, "the paths of files or folders");
        out.path = with_forward_slashes(json.text);
        keep_the_rest(json, {}, out.origin);
    }

    void read(Json& json, std::string_view field, std::vector<RoleSpec>& out) {
        require(json, Kind::object, field, R"(an object such as {"walk": "Walking"})");
        for (Json& member : json.items) {
            RoleSpec& role = out.emplace_back();
            role.name = member.key;
            read(member, role.name, role.clip);
            keep_the_rest(member, {}, role.origin);
        }
    }

private:
    template <class Item>
    void read_list(Json& json, std::string_view field, std::vector<Item>& out) {
        out.clear();
        if (may_stand_alone<Item> && json.kind == Kind::string) return read(json, field, out.emplace_back());
        require(json, Kind::array, field, "a list");
        for (Json& item : json.items) read(item, field, out.emplace_back());
    }

    template <class Spec>
    void read_spec(Json& json, std::string_view field, Spec& out) {
        if (std::is_same_v<Spec, NodeSpec> && ++nodes_ > limits::graph_nodes) {
            throw SpecError({json.line}, fmt::format("the graph is past the limit of {} nodes", limits::graph_nodes));
        }
        out = {};
        if (!string_field<Spec>.empty() && json.kind == Kind::string) {
            replace_value(json, Json::object().add(string_field<Spec>, Json::string(json.text)));
        }
        expand(json, out);
        require(json, Kind::object, field, string_field<Spec>.empty() ? "an object" : "a name or an object");

        std::vector<std::string> known;
        for_each_part(out, [&]<class Part>(Part& part) {
            Part::fields([&](const char* name, auto member, const char*) {
                known.emplace_back(name);
                if (Json* value = json.find(name)) read(*value, name, part.*member);
            });
        });
        note_unknown(json, known, has_origin<Spec>);
        if constexpr (has_origin<Spec>) keep_the_rest(json, known, out.origin);
    }

    void note_unknown(const Json& json, std::span<const std::string> known, bool can_keep) {
        constexpr std::size_t max_warnings = 100;
        for (const Json& member : json.items) {
            if (index_of(known, member.key) >= 0) continue;
            const auto mistake = [&] { return SpecError({member.line}, unknown_name("field", member.key, known)); };
            if (!can_keep) throw mistake();
            if (!member.key.starts_with('$') && warnings.size() < max_warnings) warnings.push_back(mistake());
        }
    }

    std::size_t nodes_ = 0;
};

/// Comes first, since anything else in a newer file may have changed its meaning.
void check_version(const Json& root) {
    const Json* stated = root.find("version");
    const int version = stated == nullptr ? character_file_version : read_number<int>(*stated, "version");
    if (version < 1) refuse(*stated, "version", "1 or more");
    if (version > character_file_version) {
        throw SpecError({stated->line}, fmt::format("it is version {}, from a newer Sinew; this one reads up to {}",
                                                    version, character_file_version));
    }
}

}  // namespace

bool names_character_file(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".json";
}

CharacterFile parse_character_file(std::string_view text, const std::string& file, std::vector<Problem>* out_problems) {
    CharacterFile document;
    Reader reader;
    const std::string decoded = to_text(text);
    try {
        Json root = parse_json(decoded);
        if (root.kind != Kind::object) throw SpecError({root.line}, R"(it must be an object, as in {"sources": []})");
        check_version(root);
        reader.read(root, "", document);
    } catch (const SpecError& error) {
        throw Error(fmt::format("{}:{}: {}", file, error.line, error.what()));
    } catch (const Error& error) {
        throw Error(fmt::format("{}:1: {}", file, error.what()));
    }
    if (out_problems == nullptr) return document;
    if (has_undecoded_bytes(decoded) && !has_undecoded_bytes(text))
        out_problems->push_back(
            {Severity::warning, file + ":1", "some of its letters are not UTF-8; save it as UTF-8"});
    std::ranges::stable_sort(reader.warnings, {}, &SpecError::line);
    for (const SpecError& warning : reader.warnings) {
        out_problems->push_back({Severity::warning, fmt::format("{}:{}", file, warning.line), warning.what()});
    }
    return document;
}

CharacterFile read_character_file(const std::filesystem::path& path, std::vector<Problem>* out_problems) {
    return parse_character_file(read_file(path, limits::character_file_bytes), path.string(), out_problems);
}

}  // namespace sinew
