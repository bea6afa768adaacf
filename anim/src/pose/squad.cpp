#include "pose/squad.h"

#include <algorithm>

namespace sinew {
namespace {

constexpr Row ones{{1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f, 1.0f}};

}  // namespace

void SquadRoom::fit(PoseShape shape) {
    poses.resize(std::max(poses.size(), std::size_t{lanes} * shape.rows()));
    model_rows.resize(std::max(model_rows.size(), std::size_t{squad_matrix_rows} * (1 + shape.joints)));
    for (const int diagonal : {0, 5, 10}) model_rows[diagonal] = ones;
}

SquadBuilder::SquadBuilder(const Kernels& simd, SquadRoom& room, PoseShape shape, const SkinnedJoints& rig,
                           std::span<const SkinSlot> skin, bool streams) noexcept
    : simd_(simd),
      shape_(shape),
      rig_(rig),
      skin_(skin),
      squad_{.poses = room.poses.data(),
             .pose_rows = static_cast<std::size_t>(shape.rows()),
             .model_rows = room.model_rows.data() + squad_matrix_rows,
             .streams = streams} {}

void SquadBuilder::add(std::span<const BlendSource> sources, Row* out_channels, Affine* out_palette) noexcept {
    scaled_groups_[size_] =
        simd_.blend_for_squad(sources, shape_, squad_.poses + size_ * squad_.pose_rows, out_channels);
    squad_.palettes[size_] = out_palette;
    if (++size_ == lanes) finish();
}

void SquadBuilder::finish() noexcept {
    if (is_empty()) return;
    squad_.scaled_groups = *std::max_element(scaled_groups_.begin(), scaled_groups_.begin() + size_);
    for (int member = 0; member < size_; ++member) {
        Row* pose = squad_.poses + member * squad_.pose_rows;
        for (int group = scaled_groups_[member]; group < squad_.scaled_groups; ++group)
            std::fill_n(pose + group * rows_per_group + scale_row, 3, ones);
    }
    // Empty places repeat the first member.
    for (int member = size_; member < lanes; ++member) {
        std::copy_n(squad_.poses, squad_.pose_rows, squad_.poses + member * squad_.pose_rows);
        squad_.palettes[member] = squad_.palettes[0];
    }
    simd_.squad_palettes(squad_, rig_, skin_);
    size_ = 0;
}

}  // namespace sinew
