#include "project/file/shorthand.h"

#include <algorithm>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include "project/file/syntax.h"

namespace sinew {
namespace {

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::optional<ConditionSpec> try_condition(std::string_view text) {
    constexpr std::string_view signs = "<>=!";
    text = trimmed(text);
    const std::size_t sign = text.find_first_of(signs, 1);
    if (sign == std::string_view::npos) {
        const bool negated = text.starts_with('!');
        const std::string name(trimmed(text.substr(negated)));
        if (name.empty() || signs.find(name.front()) != std::string_view::npos) return std::nullopt;
        return ConditionSpec{name, negated ? Comparison::off : Comparison::on};
    }
    const std::size_t after = std::min(text.find_first_not_of(signs, sign), text.size());
    const auto names = enum_names(Comparison{});
    const auto found = std::find(names.begin(), names.end(), text.substr(sign, after - sign));
    const std::string_view number = trimmed(text.substr(after));
    ConditionSpec condition{std::string(trimmed(text.substr(0, sign))), Comparison(found - names.begin())};
    const auto [end, error] = fast_float::from_chars(number.data(), number.data() + number.size(), condition.value);
    const bool is_number = error == std::errc() && end == number.data() + number.size();
    if (found == names.end() || !is_number || !std::isfinite(condition.value)) return std::nullopt;
    return condition;
}

std::string not_a_condition(std::string_view text) {
    return fmt::format(R"("{}" is not a condition; write "speed > 0.1", "jump" or "!grounded", and list several)",
                       text);
}

}  // namespace

std::string format_condition(const ConditionSpec& condition) {
    if (condition.comparison == Comparison::on) return condition.parameter;
    if (condition.comparison == Comparison::off) return "!" + condition.parameter;
    return fmt::format("{} {} {}", condition.parameter,
                       enum_names(Comparison{})[static_cast<std::size_t>(condition.comparison)], condition.value);
}

void replace_value(Json& json, Json value) {
    json.kind = value.kind;
    json.text = std::move(value.text);
    json.items = std::move(value.items);
    for (Json& item : json.items) item.line = json.line;
}

void expand(Json& json, const InputSpec&) {
    if (json.kind != Json::Kind::number) return;
    replace_value(json, Json::object().add("value", {.kind = json.kind, .text = json.text}));
}

void shorten(Json& json, const InputSpec& input) {
    if (input == InputSpec{.value = input.value}) json = Json::number(input.value);
}

void expand(Json& json, const ConditionSpec&) {
    if (json.kind != Json::Kind::string) return;
    const std::optional<ConditionSpec> condition = try_condition(json.text);
    if (!condition) throw SpecError({json.line}, not_a_condition(json.text));
    const char* test = enum_names(Comparison{})[static_cast<std::size_t>(condition->comparison)];
    replace_value(json, Json::object()
                            .add("parameter", Json::string(condition->parameter))
                            .add("is", Json::string(test))
                            .add("value", Json::number(condition->value)));
}

void shorten(Json& json, const ConditionSpec& condition) {
    std::string text = format_condition(condition);
    if (try_condition(text) == condition) json = Json::string(std::move(text));
}

void expand(Json& json, const NodeSpec&) {
    if (json.find("children") != nullptr && json.find("type") == nullptr) {
        throw SpecError({json.line}, R"(a node with "children" needs a "type", such as "blend1d" or "machine")");
    }
    if (Json* at = json.find("at"); at != nullptr && at->kind == Json::Kind::number) {
        replace_value(*at, Json::array({{.kind = at->kind, .text = at->text}, Json::number(0)}));
    }
}

void shorten(Json& json, const NodeSpec& node) {
    std::ranges::stable_sort(json.items, {}, [](const Json& item) {
        return item.key == "name" ? 0 : item.key == "transitions" ? 2 : 1;
    });
    if (node.kind() == NodeKind::clip && !node.children.empty()) json.add("type", Json::string("clip"));
    Json* children = json.find("children");
    if (node.kind() != NodeKind::blend1d || children == nullptr) return;
    for (std::size_t child = 0; child < node.children.size(); ++child) {
        Json* at = children->items[child].find("at");
        if (at != nullptr && node.children[child].at.y == 0.0f) replace_value(*at, at->items.front());
    }
}

void expand(Json& json, const ParameterSpec&) {
    if (Json* initial = json.find("default"); initial != nullptr && initial->kind == Json::Kind::boolean) {
        replace_value(*initial, Json::number(initial->text == "true" ? 1 : 0));
    }
}

void shorten(Json& json, const ParameterSpec& parameter) {
    if (parameter.kind != ParameterKind::number && parameter.initial == 1.0f) {
        replace_value(*json.find("default"), Json::boolean(true));
    }
}

void expand(Json& json, const ClipSpec&) {
    if (Json* additive = json.find("additive"); additive != nullptr && additive->kind == Json::Kind::boolean) {
        replace_value(*additive, additive->text == "true" ? Json::object() : Json());
    }
}

void shorten(Json& json, const ClipSpec&) {
    Json* additive = json.find("additive");
    if (additive != nullptr && additive->kind == Json::Kind::object && additive->items.empty()) {
        replace_value(*additive, Json::boolean(true));
    }
}

}  // namespace sinew
