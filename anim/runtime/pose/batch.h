#pragma once

#include <span>
#include <vector>

#include "pose/kernels.h"

namespace sinew {

/// Scratch memory for a batch.
struct BatchScratch {
    HostVector<Row> poses;
    HostVector<Row> model_rows;  ///< After one identity, which roots hang from.

    void fit(PoseShape shape);
};

/// Collects the blended poses of one character's instances, and makes their palettes eight at a time.
/// The room must fit the character, and like the rig and the skin must outlive this.
class BatchBuilder {
public:
    BatchBuilder(const Kernels& simd, BatchScratch& room, PoseShape shape, const SkinnedJoints& rig,
                 std::span<const SkinSlot> skin, bool streams) noexcept;

    /// The channels are written at once, and the palette when the batch is full or finished.
    /// A palette starts on a cache line, and has the rest of its last one to itself.
    void add(std::span<const BlendSource> sources, Row* out_channels, Affine* out_palette) noexcept;
    void finish() noexcept;

    [[nodiscard]] bool is_empty() const noexcept { return size_ == 0; }

private:
    const Kernels& simd_;
    PoseShape shape_;
    const SkinnedJoints& rig_;
    std::span<const SkinSlot> skin_;
    Batch batch_;
    std::array<int, lanes> scaled_groups_{};
    int size_ = 0;
};

}  // namespace sinew
