#pragma once

#include <string>
#include <string_view>

#include "sinew/description.h"
#include "sinew/maths.h"

// What the scenes about bodies in the world share.
namespace sinew {

struct Input;

/// The state that holds the character's own base layer, once acts are added beside it.
constexpr const char* own_state = "own";

/// Gives a character states that a scene starts by name, whatever graph it came with.
class ActList {
public:
    explicit ActList(const Character& character);

    /// Adds the state `name`, and a trigger of that name that enters it from any other. At the end of the clip it
    /// passes to the state `next`, or, with none, the clip loops.
    void add(const std::string& name, const std::string& clip, float fade_in, const std::string& next = own_state);

    /// A locator that stays at one place in `clip`.
    void add_locator(const std::string& clip, const std::string& name, const Placement& place);

    [[nodiscard]] const Clip& clip(std::string_view name) const;

    /// It also has the trigger `own_state`.
    [[nodiscard]] Character build() const { return make_character(description_); }

private:
    void add_trigger(const std::string& state, float fade_in);
    [[nodiscard]] NodeSpec& machine() { return description_.graph.layers.front().root; }

    Description description_;
};

/// The rig's size beside a person's, for laying out scenery.
[[nodiscard]] float stature(const Character& character) noexcept;

/// Whether the user is steering. A scene plays by itself until then.
[[nodiscard]] bool is_steering(const Input& input);

}  // namespace sinew
