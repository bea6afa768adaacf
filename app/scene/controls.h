#pragma once

#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

// What a scene offers its user, as data, so that the viewer needs no code for any one scene.
namespace sinew {

/// Set it through `Input::values`, under its name; fire a button with `Input::press`.
struct Control {
    enum class Kind { slider, toggle, button, choice };

    Kind kind = Kind::slider;
    std::string name;  ///< In snake_case, as `--set` takes it.
    std::string label;
    float value = 0.0f;  ///< For a choice, its index.
    glm::vec2 range{0.0f, 1.0f};
    std::string unit;
    std::vector<std::string> choices;
    std::string key;  ///< Fires a button.
    std::string help;

    bool is_pressed = false;  ///< A button was fired on this step.
};

/// A point that the user drags in the viewport. Set it through `Input::handles`, or `--set NAME.x=1`.
struct Handle {
    std::string name;
    glm::vec3 position{0.0f};
    glm::vec3 colour{1.0f, 0.35f, 0.05f};
    float radius = 0.05f;
    bool stays_level = false;  ///< It slides along the ground, not across the view.
    bool is_placed = false;    ///< By the user. Until then the scene may move it.
};

struct KeyHint {
    std::string keys;    ///< "Shift+W", "A D".
    std::string action;  ///< "run", "turn".
};

struct Readout {
    std::string label;
    std::string text;
};

}  // namespace sinew
