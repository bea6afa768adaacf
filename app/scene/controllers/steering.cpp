#include "app/scene/controllers/steering.h"

#include <algorithm>
#include <cmath>

#include "app/scene/input.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float dead_zone = 0.2f;

}  // namespace

glm::vec2 live_stick(glm::vec2 stick) noexcept {
    const float tilt = glm::length(stick);
    if (!(tilt > dead_zone) || !std::isfinite(tilt)) return glm::vec2(0.0f);
    return stick / tilt * std::min((tilt - dead_zone) / (1.0f - dead_zone), 1.0f);
}

glm::vec2 wished_move(const Input& input) {
    const auto held = [&](const char* key, const char* arrow) {
        return input.keys.contains(key) || input.keys.contains(arrow) ? 1.0f : 0.0f;
    };
    const glm::vec2 keys{held("D", "Right") - held("A", "Left"), held("W", "Up") - held("S", "Down")};
    return keys == glm::vec2(0.0f) ? live_stick(input.left_stick) : glm::normalize(keys);
}

float wished_speed(const Input& input, const GaitSpeeds& speeds) {
    const float haste = input.keys.contains("Shift") ? 1.0f : std::clamp(input.right_trigger, 0.0f, 1.0f);
    return glm::mix(speeds.walk, speeds.run, haste);
}

}  // namespace sinew
