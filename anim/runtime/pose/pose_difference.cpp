#include "pose/pose_difference.h"

#include "sinew/maths.h"

namespace sinew {

void subtract_poses(const Row* to, const Row* from, float factor, PoseShape shape, Row* out) noexcept {
    for (int joint = 0; joint < shape.groups() * lanes; ++joint) {
        const Transform end = get_joint(to, joint);
        const Transform start = get_joint(from, joint);
        const glm::vec3 turn = to_rotation_vector(end.rotation * glm::conjugate(start.rotation));
        set_joint(out, joint,
                  {(end.translation - start.translation) * factor, glm::quat(0.0f, turn * factor),
                   (end.scale - start.scale) * factor});
    }
    for (int row = shape.first_channel_row(); row < shape.rows(); ++row) {
        for (int lane = 0; lane < lanes; ++lane)
            out[row].lane[lane] = (to[row].lane[lane] - from[row].lane[lane]) * factor;
    }
}

void sum_differences(const Row* a, float a_factor, const Row* b, float b_factor, PoseShape shape, Row* out) noexcept {
    for (int row = 0; row < shape.rows(); ++row) {
        for (int lane = 0; lane < lanes; ++lane) {
            out[row].lane[lane] = a[row].lane[lane] * a_factor + b[row].lane[lane] * b_factor;
        }
    }
}

void apply_difference(Row* pose, const Row* difference, PoseShape shape) noexcept {
    for (int joint = 0; joint < shape.joints; ++joint) {
        const Transform base = get_joint(pose, joint);
        const Transform change = get_joint(difference, joint);
        const glm::quat turn = from_rotation_vector({change.rotation.x, change.rotation.y, change.rotation.z});
        set_joint(
            pose, joint,
            {base.translation + change.translation, glm::normalize(turn * base.rotation), base.scale + change.scale});
    }
    for (int channel = 0; channel < shape.channels; ++channel) {
        channels_of(pose, shape)[channel] += channels_of(difference, shape)[channel];
    }
}

}  // namespace sinew
