#include "pose/pose.h"

#include <algorithm>

namespace sinew {

Transform get_joint(const Row* pose, int joint) noexcept {
    const Row* group = pose + static_cast<std::ptrdiff_t>(joint / lanes) * rows_per_group;
    const auto at = [group, lane = joint % lanes](int row) { return group[row].lane[lane]; };
    return {{at(translation_row), at(translation_row + 1), at(translation_row + 2)},
            {at(rotation_row + 3), at(rotation_row), at(rotation_row + 1), at(rotation_row + 2)},
            {at(scale_row), at(scale_row + 1), at(scale_row + 2)}};
}

void set_joint(Row* pose, int joint, const Transform& local) noexcept {
    Row* group = pose + static_cast<std::ptrdiff_t>(joint / lanes) * rows_per_group;
    const int lane = joint % lanes;
    const glm::vec4 rotation(local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w);
    for (int part = 0; part < 4; ++part) group[rotation_row + part].lane[lane] = rotation[part];
    for (int axis = 0; axis < 3; ++axis) {
        group[translation_row + axis].lane[lane] = local.translation[axis];
        group[scale_row + axis].lane[lane] = local.scale[axis];
    }
}

std::vector<Row> make_pose(std::span<const Transform> joints, std::span<const float> channels) {
    const PoseShape shape{static_cast<int>(joints.size()), static_cast<int>(channels.size())};
    std::vector<Row> pose(shape.rows());
    for (int joint = 0; joint < shape.groups() * lanes; ++joint) {
        set_joint(pose.data(), joint, joint < shape.joints ? joints[joint] : Transform{});
    }
    std::copy(channels.begin(), channels.end(), channels_of(pose.data(), shape));
    return pose;
}

}  // namespace sinew
