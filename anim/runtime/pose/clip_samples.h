#pragma once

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
};

/// The fastest form: 16-bit rotations, frame after frame, with constant groups of joints stored once.
[[nodiscard]] std::shared_ptr<const ClipSamples> make_uniform_samples(const RawClip& clip);

}  // namespace sinew
