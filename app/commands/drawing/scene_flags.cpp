#include "app/commands/drawing/scene_flags.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include "import/text.h"
#include "renderer/environment.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew::commands {
namespace {

/// A step that starts on a scripted time, give or take rounding, counts as after it.
constexpr double time_slack = 1e-7;

const std::map<std::string, bool Look::*> overlays{
    {"footprints", &Look::footprints}, {"trails", &Look::trails}, {"onion_skins", &Look::onion_skins}};

std::string_view trimmed(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        pieces.push_back(trimmed(text.substr(0, end)));
    }
    return pieces;
}

std::optional<double> to_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0.0;
    const auto result = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_whole = result.ec == std::errc() && result.ptr == text.data() + text.size();
    if (!is_whole || !(std::abs(value) <= std::numeric_limits<float>::max())) return std::nullopt;
    return value;
}

struct Setting {
    std::string name;
    std::string value;
    double time = 0.0;
};

Setting parse_setting(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const std::size_t at = text.find('@', equals);
    const std::optional<double> time = at == std::string::npos ? 0.0 : to_number(text.substr(at + 1));
    if (equals == std::string::npos || equals == 0 || !time || *time < 0.0) {
        throw UsageError(fmt::format("--set {}: expected NAME=VALUE or NAME=VALUE@SECONDS, such as speed=2.5@1", text));
    }
    return {text.substr(0, equals), text.substr(equals + 1, at - equals - 1), *time};
}

float value_of(const Setting& setting, std::span<const std::string> choices = {}) {
    if (const int choice = index_of(choices, setting.value); choice >= 0) return static_cast<float>(choice);
    if (const auto number = to_number(setting.value)) return static_cast<float>(*number);
    const std::string word = lower_case(setting.value);
    if (word == "on" || word == "true") return 1.0f;
    if (word == "off" || word == "false") return 0.0f;
    throw UsageError(fmt::format("--set {}: {}", setting.name,
                                 choices.empty() ? fmt::format("\"{}\" is not a number, on or off", setting.value)
                                                 : unknown_name("choice", setting.value, choices)));
}

Orbit parse_camera(const std::string& text, Orbit orbit) {
    if (text.empty()) return orbit;
    std::vector<float> numbers;
    for (const std::string_view piece : split(text, ','))
        numbers.push_back(static_cast<float>(to_number(piece).value_or(NAN)));
    if (numbers.size() == 2) numbers.push_back(1.0f);
    if (numbers.size() != 3 || std::isnan(numbers[0] + numbers[1]) || !(numbers[2] > 0.0f)) {
        throw UsageError(fmt::format("--camera {}: expected YAW,PITCH or YAW,PITCH,ZOOM, such as 90,10,1.5", text));
    }
    orbit.yaw = orbit.pitch = 0.0f;
    orbit.turn(glm::radians(numbers[0]), glm::radians(numbers[1]));
    orbit.magnify(numbers[2]);
    return orbit;
}

ViewMode view_mode(const std::string& name) {
    const std::vector<std::string> names{"shaded", "wireframe", "overlay", "skeleton", "weights"};
    return static_cast<ViewMode>(std::max(index_of(names, name), 0));
}

bool is_trigger(const Scene& scene, const std::string& name) {
    return std::ranges::any_of(scene.actors().front().description().graph.parameters,
                               [&](const ParameterSpec& parameter) {
                                   return parameter.name == name && parameter.kind == ParameterKind::trigger;
                               });
}

}  // namespace

const SceneEntry& chosen_scene(const SceneFlags& flags) {
    parse_camera(flags.camera, {});
    for (const std::string& text : flags.settings) parse_setting(text);
    if (flags.crowd > 0 && !flags.scene.empty() && flags.scene != "crowd") {
        throw UsageError(fmt::format("--crowd plays the scene crowd, so it cannot go with --scene {}", flags.scene));
    }
    try {
        return find_scene(flags.scene, {.crowd = flags.crowd});
    } catch (const Error& error) {
        throw UsageError(fmt::format("{} (`sinew scenes` lists them)", error.what()));
    }
}

Look chosen_look(const SceneFlags& flags, const Scene& scene) {
    Look look{.orbit = parse_camera(flags.camera, scene.first_orbit()),
              .view = view_mode(flags.view),
              .skinning = flags.dual_quaternions ? Skinning::dual_quaternion : Skinning::as_authored};
    const Description& description = scene.actors().front().description();
    if (!flags.environment.empty()) look.environment = load_environment(flags.environment);
    if (!flags.joint.empty()) {
        look.joint = description.skeleton.find_joint(flags.joint);
        if (look.joint < 0) throw Error("--joint: " + unknown_name("joint", flags.joint, description.skeleton.names));
    } else if (look.view == ViewMode::weights) {
        look.joint = std::max(description.body.hips, 0);
    }
    for (const std::string& text : flags.settings) {
        const Setting setting = parse_setting(text);
        if (const auto overlay = overlays.find(setting.name); overlay != overlays.end()) {
            look.*overlay->second = value_of(setting) > 0.5f;
        }
    }
    return look;
}

SettingScript::SettingScript(const SceneFlags& flags, const Scene& scene) {
    std::vector<std::string> names = scene.value_names();
    for (const auto& overlay : overlays) names.push_back(overlay.first);
    const std::span<const Control> controls = scene.controls();
    for (const std::string& text : flags.settings) {
        const Setting setting = parse_setting(text);
        if (index_of(names, setting.name) < 0) throw Error("--set: " + unknown_name("parameter", setting.name, names));
        const auto control = std::ranges::find(controls, setting.name, &Control::name);
        const bool is_control = control != controls.end();
        const float value = is_control ? value_of(setting, control->choices) : value_of(setting);
        const bool is_button = is_control ? control->kind == Control::Kind::button : is_trigger(scene, setting.name);
        if (!is_button || value != 0.0f) entries_.push_back({setting.time, setting.name, value, is_button});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::time);
}

void SettingScript::apply(Input& input, double time) {
    for (; next_ < entries_.size() && entries_[next_].time <= time + time_slack; ++next_) {
        const Entry& entry = entries_[next_];
        if (entry.fires) {
            input.press(entry.name);
        } else {
            input.values[entry.name] = entry.value;
        }
    }
}

KeyScript::KeyScript(const std::string& script) {
    for (const std::string_view hold : split(script, ',')) {
        if (hold.empty()) continue;
        const std::vector<std::string_view> halves = split(hold, '@');
        const std::vector<std::string_view> times = split(halves.back(), '-');
        const std::optional<double> from = to_number(times.front());
        const std::optional<double> until = to_number(times.back());
        if (halves.size() != 2 || times.size() != 2 || !from || !until) {
            throw UsageError(fmt::format("--keys {}: expected KEY@FROM-UNTIL in seconds, such as Shift+W@3-6", hold));
        }
        if (*until < *from) throw UsageError(fmt::format("--keys {}: it ends before it starts", hold));
        try {
            holds_.push_back({keys_of(halves.front()), *from, *until});
        } catch (const Error& error) {
            throw UsageError(fmt::format("--keys {}: {}", hold, error.what()));
        }
    }
}

void KeyScript::apply(Input& input, double time) const {
    input.keys.clear();
    for (const Hold& hold : holds_) {
        if (hold.from <= time + time_slack && time + time_slack < hold.until) {
            input.keys.insert(hold.keys.begin(), hold.keys.end());
        }
    }
}

}  // namespace sinew::commands
