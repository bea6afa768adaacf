#include "app/scene/controllers/walker.h"

#include <algorithm>

#include <glm/common.hpp>

#include "app/scene/actor.h"
#include "app/scene/input.h"

namespace sinew {

void Walker::steer(Actor& actor, const Input& input, float seconds) {
    constexpr float turn_rate = 2.0f;  // Radians a second.

    // Each axis counts in full, so that turning does not slow the walk.
    glm::vec2 move = wished_move(input);
    if (move != live_stick(input.left_stick)) move = glm::sign(move);

    controller.drive(actor.instance, move.y * wished_speed(input, speeds), -move.x * turn_rate, seconds);
}

std::vector<KeyHint> Walker::keys() {
    return {{"W", "walk"}, {"Shift+W", "run"}, {"A D", "turn"}};
}

}  // namespace sinew
