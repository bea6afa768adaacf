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
/// The room must fit the character, and like the skin must outlive this.
class BatchBuilder {
public:
    BatchBuilder(const Kernels& simd, BatchScratch& room, PoseShape shape, std::span<const SkinSlot> skin,
                 Affine* unused_palette, bool streams) noexcept;

    /// The channels are written at once, and the palette by `finish`. It must not be full.
    /// A palette starts on a cache line, and has the rest of its last one to itself.
    void add(std::span<const BlendSource> sources, Row* out_channels, Affine* out_palette) noexcept;
    /// After the last `add`.
    void close() noexcept;
    /// Puts these joints in the members' model poses, and returns those, which may be changed until `finish`.
    Row* place(std::span<const JointLink> joints) noexcept;
    void finish() noexcept;

    [[nodiscard]] int size() const noexcept { return size_; }

private:
    const Kernels& simd_;
    PoseShape shape_;
    std::span<const SkinSlot> skin_;
    Affine* unused_palette_;  ///< Empty places write here.
    Row* poses_;
    Batch batch_;
    std::array<int, lanes> scaled_groups_{};
    int size_ = 0;
};

}  // namespace sinew
