#include "modifiers/attach_points.h"

#include <glm/mat3x3.hpp>

#include "core/failure.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sinew/pose_editor.h"

namespace sinew {
namespace {

AttachPoint point_at(std::string name, int joint, std::span<const Affine> rest, const glm::vec3& offset,
                     const glm::quat& rotation = no_rotation) {
    const Affine model_from_point = to_affine(Transform{rest[joint].translation() + offset, rotation});
    const Affine joint_from_point = inverse(rest[joint]) * model_from_point;
    return {std::move(name), joint, std::isfinite(determinant(joint_from_point)) ? joint_from_point : Affine{}};
}

/// In the fist: +Z runs along the fingers, and +Y leaves it on the thumb's side.
AttachPoint grip_of(const Arm& arm, std::span<const Affine> rest) {
    const glm::vec3 wrist = rest[arm.wrist].translation();
    const glm::vec3 forearm = wrist - rest[arm.elbow].translation();
    std::vector<glm::vec3> knuckles;
    for (std::size_t finger = 1; finger < arm.fingers.size(); ++finger) {
        if (!arm.fingers[finger].empty()) knuckles.push_back(rest[arm.fingers[finger][0]].translation() - wrist);
    }
    const glm::vec3 palm = knuckles.empty() ? 0.35f * forearm : 0.5f * (knuckles.front() + knuckles.back());
    const glm::vec3 along = unit_or(palm, forward_axis);
    const glm::vec3 thumb_side =
        unit_across(knuckles.size() > 1 ? knuckles.front() - knuckles.back() : forward_axis, along);
    const glm::vec3 side = glm::cross(thumb_side, along);
    const glm::vec3 inwards = arm.is_left ? -side : side;
    return point_at(arm.is_left ? "hand_left" : "hand_right", arm.wrist, rest,
                    0.9f * palm + inwards * (0.3f * glm::length(palm)),
                    glm::quat_cast(glm::mat3(side, thumb_side, along)));
}

std::vector<AttachPoint> default_points(const BodyMap& body, std::span<const Affine> rest) {
    std::vector<AttachPoint> points;
    for (const Arm& arm : body.arms) {
        if (arm.wrist != no_joint && arm.elbow != no_joint && points.size() < 2) points.push_back(grip_of(arm, rest));
    }
    if (body.head != no_joint) {
        const float to_crown = std::max(body.height - rest[body.head].translation().y, 0.0f);
        points.push_back(point_at("head", body.head, rest, to_crown * up_axis));
    }
    if (!body.spine.empty()) {
        const glm::vec3 behind = body.legs.size() > 2 ? up_axis : -forward_axis;
        points.push_back(point_at("back", body.spine.back(), rest, 0.09f * body.height * behind));
    }
    return points;
}

}  // namespace

std::vector<AttachPoint> compile_attach_points(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body,
                                               std::span<const Affine> rest) {
    std::vector<AttachPoint> points = default_points(body, rest);
    for (const AttachPointSpec& point : spec.attach_points) {
        const auto refuse = [&point](const char* cause) {
            raise_error(SpecError(point.origin, "attach point \"" + point.name + "\": " + cause));
        };
        if (point.name.empty()) raise_error(SpecError(point.origin, "an attach point needs a name"));
        if (&*std::ranges::find(spec.attach_points, point.name, &AttachPointSpec::name) != &point) {
            refuse("its name is taken");
        }
        if (!std::isfinite(glm::length(point.offset) + glm::length(point.rotation))) refuse("a number is too large");
        const int joint = joint_named(skeleton, point.joint, point.origin);
        std::erase_if(points, [&point](const AttachPoint& other) { return other.name == point.name; });
        points.push_back(point_at(point.name, joint, rest, point.offset, glm::quat(glm::radians(point.rotation))));
    }
    return points;
}

}  // namespace sinew
