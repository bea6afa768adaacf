#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "pose/pose.h"

namespace sinew {

struct RawClip;
struct UniformTracks;

/// A clip's samples in a form that plays. Stateless: any time costs the same, and threads may share it.
class ClipSamples {
public:
    virtual ~ClipSamples() = default;

    /// Writes every row of `out_pose`, spare lanes too, with rotations of unit length. `time` is clamped.
    virtual void sample(float time, Row* out_pose) const noexcept = 0;

    [[nodiscard]] virtual std::size_t size_in_bytes() const noexcept = 0;

    /// Set when the blend kernel can read the keys itself, with no pose in between.
    const UniformTracks* direct = nullptr;
    PoseShape shape;
    int frame_count = 1;  ///< Evenly spread over the duration.
    float duration = 0.0f;
};

/// The fastest form: frame after frame, with constant groups of joints stored once. Rotations have 16 bits, or are
/// floats if the clip has no stepped tracks and `is_exact`.
[[nodiscard]] std::shared_ptr<const ClipSamples> make_uniform_samples(const RawClip& clip, bool is_exact = false);

/// The handle through which frames reach a clip's samples, which may be loaded late or dropped.
struct ClipSlot {
    explicit ClipSlot(PoseShape pose_shape) : shape(pose_shape) {}
    explicit ClipSlot(std::shared_ptr<const ClipSamples> samples)
        : owner(std::move(samples)), resident(owner.get()), shape(owner->shape) {}

    /// Null while the clip is not in memory. Either way it is marked as wanted.
    [[nodiscard]] const ClipSamples* acquire() noexcept {
        if (!wanted.load(std::memory_order_relaxed)) wanted.store(true, std::memory_order_relaxed);
        return resident.load(std::memory_order_acquire);
    }

    std::shared_ptr<const ClipSamples> owner;  ///< Touched by the loader alone.
    std::atomic<const ClipSamples*> resident = nullptr;
    std::atomic<bool> wanted = false;
    PoseShape shape;
};

}  // namespace sinew
