#include "modifiers/look_at.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

float eased_clamp(float angle, float limit) {
    return std::copysign(soft_limit(std::abs(angle), 0.8f * limit, limit), angle);
}

/// The yaw and pitch that face `direction`, given in the head's frame. Each fades where it is not defined.
glm::vec2 angles_to(const glm::vec3& direction, const glm::vec2& most_turn, float near) {
    const glm::vec3 unit = unit_or(direction, forward_axis);
    const float level = std::hypot(unit.x, unit.z);
    const float yaw = std::atan2(unit.x, unit.z);
    const float in_front = 1.0f - smooth_step(std::min(most_turn.x + 0.2f, 0.9f * pi), pi, std::abs(yaw));
    const float off_pole = smooth_step(0.0f, 0.4f, level);
    return glm::vec2(eased_clamp(yaw, most_turn.x) * in_front * off_pole,
                     eased_clamp(std::atan2(unit.y, level), most_turn.y) * glm::mix(1.0f, in_front, off_pole)) *
           smooth_step(0.0f, near, glm::length(direction));
}

}  // namespace

void LookAt::solve(const PoseEditor& pose, const glm::vec3& target, float weight) const noexcept {
    const int head = links.back().joint;
    const glm::quat facing = pose.rotation(head) * glm::conjugate(head_rest);
    const auto turn = [&facing](const glm::vec2& angles) {
        return facing * glm::angleAxis(angles.x, up_axis) * glm::angleAxis(-angles.y, left_axis) *
               glm::conjugate(facing);
    };
    const auto bone = [&](std::size_t link) {
        return link + 1 < links.size() ? pose.position(links[link + 1].joint) - pose.position(links[link].joint)
                                       : glm::vec3(0.0f);
    };

    // Turning the spine carries the head, which changes the way to the target. A few rounds settle it.
    const glm::vec3 base = pose.position(links.front().joint);
    const float near = std::max(0.5f * glm::distance(base, pose.position(head)), 1e-3f);
    glm::vec2 angles(0.0f);
    for (int round = 0; round < 3; ++round) {
        glm::vec3 eye = base;
        for (std::size_t link = 0; link + 1 < links.size(); ++link)
            eye += turn(angles * links[link].share) * bone(link);
        angles = angles_to(glm::conjugate(facing) * (target - eye), most_turn, near);
    }

    glm::vec3 position = base;
    for (std::size_t link = 0; link < links.size(); ++link) {
        const int joint = links[link].joint;
        const glm::quat rotation = turn(angles * (links[link].share * weight));
        const glm::vec3 next = position + rotation * bone(link);
        pose.move(joint, rigid_move(pose.position(joint), rotation, position),
                  link + 1 < links.size() ? links[link + 1].joint : no_joint);
        position = next;
    }
}

}  // namespace sinew
