#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pose/pose.h"
#include "pose/uniform_tracks.h"
#include "sinew/model.h"

namespace sinew {

constexpr std::size_t cache_line = 64;

struct alignas(cache_line) CacheLine {
    std::array<Row, cache_line / sizeof(Row)> rows;
};

/// One input of a blend: a pose, or else a clip's keys between two frames.
struct BlendSource {
    const Row* pose = nullptr;
    const UniformTracks* tracks = nullptr;
    std::uint32_t frame = 0;
    float fraction = 0.0f;
    float weight = 1.0f;
};

[[nodiscard]] inline BlendSource keys_at(const UniformTracks& tracks, float time, float weight) noexcept {
    const FramePosition at = tracks.spacing.at(time);
    return {nullptr, &tracks, static_cast<std::uint32_t>(at.frame), at.fraction, weight};
}

/// Local matrices on their way to `Kernels::hierarchy`. For each group and matrix row there are four
/// rows here, holding that matrix row of joints 0 and 4, 1 and 5, 2 and 6, then 3 and 7.
constexpr int matrix_rows_per_group = 12;

/// A step down the hierarchy. In a list of them, parents come first.
struct JointLink {
    int joint;
    int parent;
    int local =
        (joint / lanes * matrix_rows_per_group + joint % 4) * lanes + (joint & 4);  ///< Its matrix's first float.
};

/// The way from a skeleton's local matrices to its skin, joint by joint.
struct SkinnedJoints {
    struct alignas(64) Joint {
        Affine joint_from_bind;
        std::int32_t local;  ///< As in `JointLink`.
        // In bytes, which saves multiplications.
        std::int32_t offset;
        std::int32_t parent_offset;
        std::int32_t slot_offset = -1;  ///< Of its first slot; negative if it has none.
    };

    SkinnedJoints() = default;
    /// Joints that have no link must be in the model pose already.
    SkinnedJoints(std::span<const JointLink> links, std::span<const SkinSlot> skin, int joint_count);

    std::vector<Joint> joints;
    std::vector<std::pair<std::size_t, SkinSlot>> other_slots;
    std::vector<JointLink> carriers;  ///< The links that lead to a slot.
};

/// The SIMD kernels of one instruction set.
struct Kernels {
    /// The weighted average of `sources`, whose weights sum to 1. `out_pose` may be one of them.
    void (*blend)(std::span<const BlendSource> sources, PoseShape shape, Row* out_pose) noexcept;

    /// The same average, as local matrices and channel rows. `scratch_pose` too may be one of the sources.
    void (*blend_to_matrices)(std::span<const BlendSource> sources, PoseShape shape, Row* scratch_pose,
                              Row* out_matrices, Row* out_channels) noexcept;

    /// Moves `pose` towards `top` by `amount * mask`. A mask has a row for each group, then for each channel row.
    void (*overlay)(Row* pose, const Row* top, const Row* mask, float amount, PoseShape shape) noexcept;

    /// Applies that share of a difference pose: its rotation acts first, in the joint's own frame.
    void (*add)(Row* pose, const Row* difference, const Row* mask, float amount, PoseShape shape) noexcept;

    /// `model_pose[-1]` must be the identity, which is what roots hang from.
    void (*hierarchy)(const Row* matrices, std::span<const JointLink> joints, Affine* model_pose) noexcept;

    void (*palette)(const Affine* model_pose, std::span<const SkinSlot> skin, Affine* out_palette) noexcept;

    /// Multiplies each of `joints` by `motion`, from the left.
    void (*move)(const Affine& motion, std::span<const int> joints, Affine* model_pose) noexcept;

    /// The hierarchy and the palette in one pass. A child must wait for its parent, and the palette's work fills that
    /// time.
    void (*hierarchy_and_palette)(const Row* matrices, const SkinnedJoints& joints, Affine* model_pose,
                                  Affine* out_palette) noexcept;

    /// The average again, with rotations of any length. Returns how many groups' scales it wrote: the others are 1.
    int (*blend_for_batch)(std::span<const BlendSource> sources, PoseShape shape, Row* out_pose,
                           Row* out_channels) noexcept;

    /// Copies past the caches. Call `finish_streaming` before another thread may read the copy.
    void (*stream)(std::span<const CacheLine> lines, CacheLine* out) noexcept;

    // For inertialization: differences of poses, which add and scale like vectors. `out` may be one of the inputs.
    void (*subtract_poses)(const Row* to, const Row* from, float factor, PoseShape shape, Row* out) noexcept;
    void (*sum_differences)(const Row* a, float a_factor, const Row* b, float b_factor, PoseShape shape,
                            Row* out) noexcept;
    void (*apply_difference)(Row* pose, const Row* difference, PoseShape shape) noexcept;
};

void finish_streaming() noexcept;

/// The best that this CPU runs.
[[nodiscard]] const Kernels& kernels() noexcept;

/// The names of the instruction sets that this CPU runs, best first.
[[nodiscard]] std::vector<std::string> simd_targets();

/// For tests and benchmarks: makes every kernel use one of `simd_targets()`. No frame may be running.
void use_simd_target(std::size_t index);

}  // namespace sinew
