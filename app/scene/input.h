#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace sinew {

/// Names in `Input::values` that every scene understands.
namespace setting {
constexpr const char* phase_sync = "phase_sync";      ///< 0 lines clips up by their starts, not their steps.
constexpr const char* blend_period = "blend_period";  ///< 0 leaves each clip on its own clock.
constexpr const char* lock_feet = "lock_feet";        ///< 0 or 1, in place of the character's own setting.
// 0 switches each of these off.
constexpr const char* body_lean = "body_lean";
constexpr const char* warping = "warping";
constexpr const char* manoeuvres = "manoeuvres";
constexpr const char* spring_bones = "spring_bones";
constexpr const char* twist_joints = "twist_joints";
/// Those that are for comparing a feature on and off.
inline constexpr std::array switches{phase_sync, blend_period, lock_feet,    body_lean,
                                     warping,    manoeuvres,   spring_bones, twist_joints};
constexpr const char* clip_time = "clip_time";         ///< Holds `Input::clip` at this many seconds.
constexpr std::string_view weight_prefix = "weight.";  ///< Then a clip's name. Any one starts manual blending.
constexpr std::string_view morph_prefix = "morph.";    ///< Then a channel's name.
}  // namespace setting

/// Everything that is held during one frame. Keep one and change it as events arrive.
struct Input {
    /// As `key_name` spells them: "W", "7", "Shift", "Up". A gamepad's buttons are "PadA", "PadB", "PadX", "PadY".
    std::set<std::string, std::less<>> keys;

    glm::vec2 left_stick{0.0f};  ///< Right and up, from -1 to 1, with no dead zone taken out.
    glm::vec2 right_stick{0.0f};
    float right_trigger = 0.0f;  ///< From 0 to 1.

    /// The way the camera looks along the ground, for controllers that move relative to it; see `view_heading`.
    float view_heading = 0.0f;

    /// Graph parameters, scene controls and `setting`s. A parameter is held, whatever the controllers ask, until its
    /// entry is erased. A button or a trigger fires each time that its value changes to anything but 0.
    std::map<std::string, float, std::less<>> values;

    std::map<std::string, glm::vec3, std::less<>> handles;  ///< Where dragged handles were put, in world space.

    std::string clip;  ///< The first actor plays this alone, over and over, in place of its graph.

    bool operator==(const Input&) const = default;

    /// For a key or a chord such as "Shift+F", in any case.
    [[nodiscard]] bool holds(std::string_view chord) const;
    [[nodiscard]] float value(std::string_view name, float otherwise) const noexcept;

    /// Fires a button or a trigger on the next step.
    void press(const std::string& name) { values[name] += 1.0f; }
};

/// The usual spelling of a key's name, or an empty one if there is no such key.
[[nodiscard]] std::string key_name(std::string_view name);

/// The keys of a chord such as "Shift+W". Throws Error, naming the nearest key, for an unknown one.
[[nodiscard]] std::set<std::string, std::less<>> keys_of(std::string_view chord);

}  // namespace sinew
