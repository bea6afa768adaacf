#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sinew/allocator.h"
#include "sinew/transform.h"

namespace sinew {

constexpr int lanes = 8;

/// A batch has an instance in each lane of the CPU's widest vector.
constexpr int max_batch_size = 16;

struct alignas(32) Row {
    float lane[lanes];
};

/// A local pose is a run of rows: ten for each group of eight joints, then its float channels.
enum GroupRow : int { rotation_row = 0, translation_row = 4, scale_row = 7, rows_per_group = 10 };

/// How many rows hold that many values.
[[nodiscard]] constexpr int rows_for(int values) noexcept {
    return static_cast<int>(static_cast<unsigned>(values + lanes - 1) / lanes);  // Unsigned, so that it is a shift.
}

struct PoseShape {
    int joints = 0;
    int channels = 0;

    bool operator==(const PoseShape&) const = default;

    [[nodiscard]] int groups() const noexcept { return rows_for(joints); }
    [[nodiscard]] int first_channel_row() const noexcept { return groups() * rows_per_group; }
    [[nodiscard]] int rows() const noexcept { return first_channel_row() + rows_for(channels); }
};

/// Rotation rows are x, y, z, w.
[[nodiscard]] Transform get_joint(const Row* pose, int joint) noexcept;
void set_joint(Row* pose, int joint, const Transform& local) noexcept;

[[nodiscard]] inline float* channels_of(Row* pose, PoseShape shape) noexcept {
    return reinterpret_cast<float*>(pose + shape.first_channel_row());
}
[[nodiscard]] inline const float* channels_of(const Row* pose, PoseShape shape) noexcept {
    return reinterpret_cast<const float*>(pose + shape.first_channel_row());
}

/// Spare lanes hold the identity.
[[nodiscard]] std::vector<Row> make_pose(std::span<const Transform> joints, std::span<const float> channels);

}  // namespace sinew
