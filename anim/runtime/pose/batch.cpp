#include "pose/batch.h"

#include <algorithm>

namespace sinew {
namespace {

constexpr Row ones{{1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f}};

}  // namespace

void BatchScratch::fit(PoseShape shape) {
    poses.resize(std::max(poses.size(), std::size_t{max_batch_size} * shape.rows()));
    model_poses.resize(std::max<std::size_t>(model_poses.size(), floats_in_affine * (1 + shape.joints)));
}

BatchBuilder::BatchBuilder(const Kernels& simd, BatchScratch& room, PoseShape shape, std::span<const SkinSlot> skin,
                           Affine* unused_palette, bool streams) noexcept
    : simd_(simd),
      shape_(shape),
      skin_(skin),
      unused_palette_(unused_palette),
      poses_(room.poses.data()),
      batch_{.model_poses = reinterpret_cast<float*>(room.model_poses.data() + floats_in_affine), .streams = streams} {}

void BatchBuilder::add(std::span<const BlendSource> sources, Row* out_channels, Affine* out_palette) noexcept {
    batch_.poses[size_] = poses_ + size_ * shape_.rows();
    scaled_groups_[size_] = simd_.blend_for_batch(sources, shape_, batch_.poses[size_], out_channels);
    batch_.palettes[size_++] = out_palette;
}

void BatchBuilder::close() noexcept {
    batch_.scaled_groups = *std::max_element(scaled_groups_.begin(), scaled_groups_.begin() + size_);
    for (int member = 0; member < size_; ++member) {
        for (int group = scaled_groups_[member]; group < batch_.scaled_groups; ++group)
            std::fill_n(batch_.poses[member] + group * rows_per_group + scale_row, 3, ones);
    }
    // Empty places repeat the first member's pose.
    for (int member = size_; member < in_lanes_.size; ++member) {
        batch_.poses[member] = poses_;
        batch_.palettes[member] = unused_palette_;
    }
}

float* BatchBuilder::place(std::span<const JointLink> joints) noexcept {
    in_lanes_.hierarchy(batch_, joints);
    return batch_.model_poses;
}

void BatchBuilder::finish() noexcept {
    in_lanes_.palettes(batch_, skin_);
    size_ = 0;
}

}  // namespace sinew
