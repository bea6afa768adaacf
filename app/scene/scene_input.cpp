// The part of Scene that turns an input into control values and graph parameters.

#include <algorithm>
#include <cmath>

#include "app/scene/scene.h"
#include "sinew/names.h"

namespace sinew {
namespace {

constexpr std::array axis_suffixes{".x", ".y", ".z"};

template <class Items>
auto& named(Items& items, std::string_view name) {
    const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
    if (found == items.end()) throw Error(unknown_name("control", name, names_of(items)));
    return *found;
}

bool fires(const std::string& name, const Input& input, const Input& last_input) {
    const float value = input.value(name, 0.0f);
    return value != 0.0f && value != last_input.value(name, 0.0f);
}

float settled(const Control& control, float value) {
    switch (control.kind) {
        case Control::Kind::toggle: return value > 0.5f ? 1.0f : 0.0f;
        case Control::Kind::choice:
            return std::clamp(std::round(value), 0.0f, static_cast<float>(control.choices.size()) - 1.0f);
        default: return std::clamp(value, control.range.x, control.range.y);
    }
}

/// With both F and Shift+F in use, Shift+F sets only its own parameter.
bool holds_key(const Input& input, const ParameterSpec& parameter, std::span<const ParameterSpec> all) {
    if (parameter.key.empty() || !input.holds(parameter.key)) return false;
    return std::ranges::none_of(all, [&](const ParameterSpec& other) {
        return other.key.ends_with("+" + parameter.key) && input.holds(other.key);
    });
}

}  // namespace

void Scene::add_control(Control control) {
    const auto old = std::ranges::find(controls_, control.name, &Control::name);
    if (old == controls_.end()) {
        controls_.push_back(std::move(control));
        return;
    }
    control.value = settled(control, old->value);
    *old = std::move(control);
}

void Scene::add_handle(Handle handle) {
    if (std::ranges::find(handles_, handle.name, &Handle::name) == handles_.end())
        handles_.push_back(std::move(handle));
}

float Scene::value(std::string_view control) const {
    return named(controls_, control).value;
}

bool Scene::pressed(std::string_view button) const {
    return named(controls_, button).is_pressed;
}

Handle& Scene::handle(std::string_view name) {
    return named(handles_, name);
}

bool Scene::struck(std::string_view chord) const {
    return input_.holds(chord) && !last_input_.holds(chord);
}

void Scene::read_controls() {
    for (Control& control : controls_) {
        if (control.kind == Control::Kind::button) {
            control.is_pressed = fires(control.name, input_, last_input_) || struck(control.key);
        } else if (const float value = input_.value(control.name, NAN); std::isfinite(value)) {
            control.value = settled(control, value);
        }
    }
    for (Handle& each : handles_) {
        const auto dragged = input_.handles.find(each.name);
        each.is_placed = dragged != input_.handles.end();
        for (int axis = 0; axis < 3; ++axis) {
            if (const float value = input_.value(each.name + axis_suffixes[axis], NAN); std::isfinite(value)) {
                each.position[axis] = value;
                each.is_placed = true;
            }
        }
        if (dragged != input_.handles.end()) each.position = dragged->second;
    }
}

void Scene::hold_parameters() {
    Actor& first = actor();
    const std::vector<ParameterSpec>& parameters = first.description().graph.parameters;
    for (const ParameterSpec& parameter : parameters) {
        const bool is_down = holds_key(input_, parameter, parameters);
        const bool was_down = holds_key(last_input_, parameter, parameters);
        if (parameter.kind == ParameterKind::trigger) {
            if (fires(parameter.name, input_, last_input_) || (is_down && !was_down)) first.set(parameter.name, 1.0f);
        } else if (is_down) {
            first.set(parameter.name, parameter.kind == ParameterKind::flag ? 1.0f : parameter.range.y);
        } else if (const auto held = input_.values.find(parameter.name); held != input_.values.end()) {
            first.set(parameter.name, held->second);
        } else if (was_down || last_input_.values.contains(parameter.name)) {
            // Let go. A controller that has set it on this step is left in charge.
            const float last = was_down ? (parameter.kind == ParameterKind::flag ? 1.0f : parameter.range.y)
                                        : last_input_.value(parameter.name, 0.0f);
            if (first.get(parameter.name) == last) first.set(parameter.name, parameter.initial);
        }
    }
}

std::vector<KeyHint> Scene::key_hints() const {
    std::vector<KeyHint> hints = own_keys();
    const auto add = [&](const std::string& key, const std::string& action) {
        if (!key.empty() && std::ranges::find(hints, key, &KeyHint::keys) == hints.end())
            hints.push_back({key, action});
    };
    for (const Control& control : controls_) add(control.key, control.label);
    for (const ParameterSpec& parameter : actor().description().graph.parameters) add(parameter.key, parameter.name);
    return hints;
}

std::vector<std::string> Scene::value_names() const {
    const Description& description = actor().character.description();
    std::vector<std::string> names = names_of(description.graph.parameters);
    names.insert(names.end(), setting::switches.begin(), setting::switches.end());
    names.emplace_back(setting::clip_time);
    for (const Control& control : controls_) names.push_back(control.name);
    for (const Handle& each : handles_) {
        for (const char* suffix : axis_suffixes) names.push_back(each.name + suffix);
    }
    for (const Clip& clip : description.clips) names.push_back(std::string(setting::weight_prefix) + clip.name);
    for (const std::string& channel : description.skeleton.channel_names) {
        names.push_back(std::string(setting::morph_prefix) + channel);
    }
    return names;
}

}  // namespace sinew
