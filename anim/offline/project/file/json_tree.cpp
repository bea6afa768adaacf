#include "project/file/json_tree.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew {
namespace {

constexpr std::size_t line_width = 116;

template <class Number>
Json finite_number(Number value) {
    if (!std::isfinite(value)) throw Error("a setting is not a finite number, so it cannot be written");
    return {.kind = Json::Kind::number, .text = fmt::format("{}", value)};
}

bool is_container(const Json& json) {
    return json.kind == Json::Kind::array || json.kind == Json::Kind::object;
}

std::string label(const Json& parent, const Json& item) {
    return parent.kind == Json::Kind::object ? in_quotes(item.key) + ": " : "";
}

/// False if it has a comment inside or is longer than `room`.
bool append_on_one_line(const Json& json, std::string& out, std::size_t room) {
    if (!is_container(json)) {
        out += json.kind == Json::Kind::string ? in_quotes(json.text)
               : json.kind == Json::Kind::null ? "null"
                                               : json.text;
        return out.size() <= room;
    }
    out += json.kind == Json::Kind::array ? '[' : '{';
    for (const Json& item : json.items) {
        out += (&item == json.items.data() ? "" : ", ") + label(json, item);
        if (!item.comment.empty() || !append_on_one_line(item, out, room)) return false;
    }
    out += json.kind == Json::Kind::array ? ']' : '}';
    return out.size() <= room;
}

void append_comment(std::string_view comment, std::size_t indent, std::string& out) {
    while (!comment.empty()) {
        std::string_view line = comment.substr(0, comment.find('\n'));
        comment.remove_prefix(std::min(line.size() + 1, comment.size()));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        out.append(indent, ' ').append(line) += '\n';
    }
}

void append(const Json& json, std::size_t indent, std::size_t column, std::string& out) {
    // The outermost object always opens out, as there is room to add to it.
    const std::size_t room = indent == 0 ? 0 : line_width - std::min(column, line_width);
    std::string line;
    if (append_on_one_line(json, line, room) || json.items.empty()) {
        out += line;
        return;
    }
    out += json.kind == Json::Kind::array ? "[\n" : "{\n";
    for (const Json& item : json.items) {
        append_comment(item.comment, indent + 2, out);
        const std::string start = std::string(indent + 2, ' ') + label(json, item);
        out += start;
        append(item, indent + 2, start.size(), out);
        out += &item == &json.items.back() ? "\n" : ",\n";
    }
    out.append(indent, ' ') += json.kind == Json::Kind::array ? ']' : '}';
}

}  // namespace

std::string in_quotes(std::string_view text) {
    return nlohmann::json(to_text(text)).dump();
}

Json Json::number(float value) {
    return finite_number(value);
}

Json Json::number(double value) {
    return finite_number(value);
}

Json Json::number(int value) {
    return finite_number(value);
}

const Json* Json::find(std::string_view name) const noexcept {
    const auto found = std::ranges::find(items, name, &Json::key);
    return kind != Kind::object || found == items.end() ? nullptr : &*found;
}

Json* Json::find(std::string_view name) noexcept {
    return const_cast<Json*>(std::as_const(*this).find(name));
}

Json& Json::add(std::string_view name, Json value) {
    value.key = name;
    items.push_back(std::move(value));
    return *this;
}

std::string format_json(const Json& json) {
    std::string out;
    append_comment(json.comment, 0, out);
    append(json, 0, 0, out);
    return out + '\n';
}

}  // namespace sinew
