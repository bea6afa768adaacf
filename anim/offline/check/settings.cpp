#include "check/settings.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sinew/description.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int steps_on_a_line = 8;   // Between neighbouring clips.
constexpr int steps_on_a_plane = 4;  // Along each edge of a triangle.

template <class Visit>
void for_each_node(const NodeSpec& node, const Visit& visit) {
    visit(node);
    for (const NodeSpec& child : node.children) for_each_node(child, visit);
}

std::vector<glm::vec2> spread_over(BlendView space, bool is_line) {
    std::vector<glm::vec2> queries = space.points;
    if (!is_line && space.triangles.empty() && queries.size() == 4)
        space.triangles = {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}};
    for (const std::array<int, 3>& corners : space.triangles) {
        for (int a = 0; a <= steps_on_a_plane; ++a) {
            for (int b = 0; a + b <= steps_on_a_plane; ++b) {
                const glm::vec3 shares = glm::vec3(a, b, steps_on_a_plane - a - b) / float{steps_on_a_plane};
                queries.push_back(shares.x * space.points[corners[0]] + shares.y * space.points[corners[1]] +
                                  shares.z * space.points[corners[2]]);
            }
        }
    }
    if (!space.triangles.empty()) return queries;
    std::ranges::sort(space.points, [](glm::vec2 a, glm::vec2 b) { return a.x != b.x ? a.x < b.x : a.y < b.y; });
    for (std::size_t point = 1; point < space.points.size(); ++point) {
        for (int step = 1; step < steps_on_a_line; ++step) {
            queries.push_back(
                glm::mix(space.points[point - 1], space.points[point], static_cast<float>(step) / steps_on_a_line));
        }
    }
    return queries;
}

const ParameterSpec& spec_of(const Character& character, const std::string& parameter) {
    return *std::ranges::find(character.description().graph.parameters, parameter, &ParameterSpec::name);
}

void add_range(const Character& character, const InputSpec& input, std::vector<ParameterValues>& settings) {
    if (input.parameter.empty()) return;
    const glm::vec2 range = spec_of(character, input.parameter).range;
    for (int step = 0; step <= steps_on_a_line; ++step) {
        settings.push_back({{input.parameter, glm::mix(range.x, range.y, static_cast<float>(step) / steps_on_a_line)}});
    }
}

bool holds(const ConditionSpec& condition, float value) {
    switch (condition.comparison) {
        case Comparison::greater: return value > condition.value;
        case Comparison::at_least: return value >= condition.value;
        case Comparison::less: return value < condition.value;
        case Comparison::at_most: return value <= condition.value;
        case Comparison::equal: return value == condition.value;
        case Comparison::not_equal: return value != condition.value;
        case Comparison::on: return value > 0.5f;
        case Comparison::off: return value <= 0.5f;
    }
    return false;
}

/// In order of preference.
std::vector<float> likely_values(const Character& character, const ParameterSpec& parameter,
                                 const std::vector<ConditionSpec>& conditions) {
    std::vector<float> values;
    const Instance instance(character);
    for_each_node(character.description().graph.layers.front().root, [&](const NodeSpec& node) {
        if (node.kind() != NodeKind::blend1d || node.as<BlendNodeSpec>()->x.parameter != parameter.name) return;
        for (const glm::vec2& point : inspect_blend(instance, node).points) values.push_back(point.x);
    });
    std::ranges::sort(values, std::greater());
    values.insert(values.begin(), parameter.initial);
    values.insert(values.end(), {parameter.range.y, parameter.range.x, 1.0f, 0.0f});
    for (const ConditionSpec& condition : conditions) {
        const float nudge = 0.01f * std::max(std::abs(condition.value), 1.0f);
        values.insert(values.end(), {condition.value, condition.value + nudge, condition.value - nudge});
    }
    return values;
}

}  // namespace

void set_parameters(const ParameterValues& values, Instance& instance) {
    for (const auto& [name, value] : values) instance.set(instance.character().parameter(name), value);
}

std::string describe_parameters(const ParameterValues& values) {
    std::string text;
    for (const auto& [name, value] : values) {
        text += fmt::format(" {} {} at {:g}", text.empty() ? "with" : "and", name,
                            std::round(value * 100.0f) / 100.0f + 0.0f);
    }
    return text;
}

std::vector<ParameterValues> blend_settings(const Character& character, const NodeSpec& root) {
    std::vector<ParameterValues> settings;
    const Instance instance(character);
    for_each_node(root, [&](const NodeSpec& node) {
        add_range(character, node.weight, settings);
        if (const auto* overlay = node.as<OverlayNodeSpec>()) add_range(character, overlay->amount, settings);
        if (const auto* matching = node.as<MatchingNodeSpec>()) add_range(character, matching->speed, settings);
        const auto* blend = node.as<BlendNodeSpec>();
        if (!blend) return;
        for (const glm::vec2& query : spread_over(inspect_blend(instance, node), node.kind() == NodeKind::blend1d)) {
            ParameterValues& values = settings.emplace_back();
            if (!blend->x.parameter.empty()) values[blend->x.parameter] = query.x;
            if (!blend->y.parameter.empty()) values[blend->y.parameter] = query.y;
        }
    });
    std::sort(settings.begin(), settings.end());
    settings.erase(std::unique(settings.begin(), settings.end()), settings.end());
    if (settings.empty()) settings.emplace_back();
    return settings;
}

ParameterValues slowed_for(const Character& character, const NodeSpec& root, ParameterValues values) {
    const Instance instance(character);
    for_each_node(root, [&](const NodeSpec& node) {
        if (node.kind() != NodeKind::blend1d) return;
        const auto* blend = node.as<BlendNodeSpec>();
        const auto speed = values.find(blend->x.parameter);
        if (!blend->by_velocity || speed == values.end()) return;
        float fastest = 0.0f;
        for (const glm::vec2& point : inspect_blend(instance, node).points) fastest = std::max(fastest, point.x);
        speed->second = std::min(speed->second, fastest);
    });
    return values;
}

ParameterValues meeting(const Character& character, const std::vector<ConditionSpec>& conditions,
                        ParameterValues values) {
    for (const ConditionSpec& condition : conditions) {
        const ParameterSpec& parameter = spec_of(character, condition.parameter);
        const auto suits = [&](float value) {
            return std::ranges::all_of(conditions, [&](const ConditionSpec& other) {
                return other.parameter != parameter.name || holds(other, value);
            });
        };
        float& value = values.try_emplace(parameter.name, parameter.initial).first->second;
        if (suits(value)) continue;
        const std::vector<float> candidates = likely_values(character, parameter, conditions);
        if (const auto found = std::ranges::find_if(candidates, suits); found != candidates.end()) value = *found;
    }
    return values;
}

}  // namespace sinew
