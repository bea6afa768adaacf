#include "modifiers/foot_ground.h"

#include <limits>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float ease_seconds = 0.09f;
constexpr float look_ahead_seconds = 0.11f;
constexpr int edge_halvings = 6;
constexpr float nowhere = std::numeric_limits<float>::lowest();

}  // namespace

ModelGround::Sample ModelGround::below(const glm::vec3& point) const noexcept {
    const GroundPoint found = ground_.below(origin_ + at_height(turn_(on_floor(point)), point.y));
    const glm::vec2 slope = -turn_.undo(on_floor(found.normal)) / std::max(found.normal.y, 0.2f);
    if (!std::isfinite(found.height + slope.x + slope.y)) return {};
    return {found.height - origin_.y, slope};
}

void FootGround::update(const FootPose<float>& foot, const ModelGround& ground, const glm::vec2& travel,
                        float leg_length, float seconds, bool is_first) noexcept {
    const float most = highest_step * leg_length;
    const glm::vec2 ankle = on_floor(foot.ankle);
    const ModelGround::Sample under = ground.below(0.5f * (foot.sole[0] + foot.sole[2]));
    height += glm::dot(slope, travel);
    slope = is_first ? under.slope : glm::mix(under.slope, slope, std::exp(-2.3f * seconds / ease_seconds));

    // The floor's height at the ankle that puts `point`, less its own `clearance`, on the ground at `place`.
    const auto floor_for = [&](const glm::vec3& point, const glm::vec2& ahead, float clearance) {
        const glm::vec2 place = on_floor(point) + ahead;
        const float found = ground.below(at_height(place, point.y)).height;
        return std::abs(found) > most ? nowhere : found - glm::dot(slope, place - ankle) - clearance;
    };
    float wanted = nowhere;
    for (const glm::vec3& point : foot.sole) wanted = std::max(wanted, floor_for(point, {}, point.y - foot.height));
    if (seconds > 0.0f && foot.contact < 1.0f) {
        const glm::vec2 ahead = travel * ((1.0f - foot.contact) * look_ahead_seconds / seconds);
        const glm::vec3& leading =
            glm::dot(on_floor(foot.sole[2] - foot.sole[0]), ahead) > 0.0f ? foot.sole[2] : foot.sole[0];
        wanted = std::max({wanted, floor_for(leading, ahead, 0.0f), floor_for(leading, 0.5f * ahead, 0.0f)});
    }

    if (wanted == nowhere) wanted = std::min(ground.below(glm::vec3(0.0f)).height, 0.0f);
    if (is_first) height = wanted;
    SpringStep(ease_seconds, seconds).pull(height, rise, wanted);
}

float sole_depth(const std::array<glm::vec3, sole_points>& sole, const ModelGround& ground, float leg_length) noexcept {
    float depth = nowhere;
    const auto probe = [&](const glm::vec3& point) {
        const ModelGround::Sample found = ground.below(point);
        if (found.height <= highest_step * leg_length) depth = std::max(depth, found.height - point.y);
        return found;
    };
    std::array<ModelGround::Sample, sole_points> under;
    std::ranges::transform(sole, under.begin(), probe);

    // Where the ground breaks between two points, an edge may poke through the arch. Halving closes in on it.
    for (int point = 0; point + 1 < sole_points; ++point) {
        const auto is_beyond = [&](const glm::vec3& place, float height) {
            const float expected = under[point].height + glm::dot(under[point].slope, on_floor(place - sole[point]));
            return std::abs(height - expected) > 0.005f * leg_length;
        };
        glm::vec3 before = sole[point];
        glm::vec3 beyond = sole[point + 1];
        if (!is_beyond(beyond, under[point + 1].height)) continue;
        for (int round = 0; round < edge_halvings; ++round) {
            const glm::vec3 middle = 0.5f * (before + beyond);
            (is_beyond(middle, probe(middle).height) ? beyond : before) = middle;
        }
    }
    return depth;
}

}  // namespace sinew
