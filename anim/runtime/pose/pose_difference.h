#pragma once

#include "pose/pose.h"

// A difference has a pose's rows, with a rotation vector in place of each quaternion. It is linear, so
// differences can be scaled and summed row by row. Inertialization works in these.
namespace sinew {

/// What takes `from` to `to`, times `factor`. `out` may be either.
void subtract_poses(const Row* to, const Row* from, float factor, PoseShape shape, Row* out) noexcept;

/// `out = a * a_factor + b * b_factor`. `out` may be either.
void sum_differences(const Row* a, float a_factor, const Row* b, float b_factor, PoseShape shape, Row* out) noexcept;

void apply_difference(Row* pose, const Row* difference, PoseShape shape) noexcept;

}  // namespace sinew
