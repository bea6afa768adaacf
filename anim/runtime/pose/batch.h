#pragma once

#include <span>
#include <vector>

#include "pose/kernels.h"

namespace sinew {

constexpr int floats_in_affine = sizeof(Affine) / sizeof(float);

/// Several instances of one character, between their blends and their palettes.
struct Batch {
    std::array<Row*, max_batch_size> poses{};
    int scaled_groups = 0;         ///< Later groups' scales are taken to be 1.
    float* model_poses = nullptr;  ///< Scratch: a `BatchMatrix` for each joint, and room for one before the first.
    std::array<Affine*, max_batch_size> palettes{};
    bool streams = false;  ///< Whether the palettes are written past the caches.
};

/// These give each member what it would get alone, to the last bit.
struct BatchKernels {
    int size = 0;  ///< Of a full batch. Where vectors have one lane it is 0, and there are no kernels.
    void (*hierarchy)(const Batch& batch, std::span<const JointLink> joints) noexcept = nullptr;
    void (*palettes)(const Batch& batch, std::span<const SkinSlot> skin) noexcept = nullptr;
};

/// Of the instruction set that `kernels()` has.
[[nodiscard]] const BatchKernels& batch_kernels() noexcept;

/// Scratch memory for a batch.
struct BatchScratch {
    HostVector<Row> poses;
    HostVector<CacheLine> model_poses;  ///< A line holds one number of each member.

    void fit(PoseShape shape);
};

/// Collects the blended poses of one character's instances, and makes their palettes a batch at a time.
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
    float* place(std::span<const JointLink> joints) noexcept;
    void finish() noexcept;

    [[nodiscard]] int size() const noexcept { return size_; }
    [[nodiscard]] bool is_full() const noexcept { return size_ == in_lanes_.size; }

private:
    const Kernels& simd_;
    const BatchKernels& in_lanes_ = batch_kernels();
    PoseShape shape_;
    std::span<const SkinSlot> skin_;
    Affine* unused_palette_;  ///< Empty places write here.
    Row* poses_;
    Batch batch_;
    std::array<int, max_batch_size> scaled_groups_{};
    int size_ = 0;
};

}  // namespace sinew
