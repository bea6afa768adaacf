#include "modifiers/joint_limit.h"

#include "core/failure.h"
#include "sinew/maths.h"

namespace sinew {

glm::quat JointLimit::clamp(const glm::quat& turn) const noexcept {
    if (swing >= pi && most - least >= 2.0f * pi) return turn;
    const float twist = 2.0f * std::atan2(glm::dot(glm::vec3(turn.x, turn.y, turn.z), axis), turn.w);
    glm::vec3 lean = to_rotation_vector(turn * glm::angleAxis(-twist, axis));
    if (const float angle = glm::length(lean); angle > swing) lean *= swing / angle;

    // Measured from the middle of the range, an angle outside it goes to the nearer end.
    const float middle = 0.5f * (least + most);
    const float allowed = std::clamp(middle + wrap_angle(twist - middle), least, most);
    return from_rotation_vector(lean) * glm::angleAxis(allowed, axis);
}

JointLimit compile_limit(const JointLimitSpec& spec, const glm::vec3& bone) {
    const auto refuse = [&spec](const char* cause) {
        raise_error(SpecError(spec.origin, "the limit on \"" + spec.joint + "\": " + cause));
    };
    if (!(-360.0f <= spec.range.x && spec.range.x <= spec.range.y && spec.range.y <= 360.0f)) {
        refuse("range must ascend, between -360 and 360 degrees");
    }
    if (!(spec.swing >= 0.0f)) refuse("swing must not be negative");
    if (spec.hinge && !std::isnormal(glm::length(*spec.hinge))) refuse("hinge must be a direction");
    return {.axis = unit_or(spec.hinge.value_or(bone), up_axis),
            .least = glm::radians(spec.range.x),
            .most = glm::radians(spec.range.y),
            .swing = spec.hinge ? 0.0f : std::min(glm::radians(spec.swing), pi)};
}

}  // namespace sinew
