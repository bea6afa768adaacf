#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"

namespace sinew {

constexpr float default_precision = 1e-4f;

/// Bytes for `load_compressed_samples`, as few as keep the skin within `precision` metres of where `clip` puts it.
/// The skin is each joint's share of `model`, and at least a 3 cm shell around the joint.
/// A difference clip is measured as applied to the rest pose. Threads may compress different clips at once.
[[nodiscard]] std::vector<std::uint8_t> compress_clip(const RawClip& clip, const Skeleton& skeleton, const Model& model,
                                                      float precision, bool is_additive = false,
                                                      const std::function<void(float done)>& progress = {});

class ClipSamples;

struct CompressedClip {
    std::shared_ptr<ClipSlot> samples;  ///< As a pack would play them.
    std::size_t bytes = 0;
    float error = 0.0f;  ///< At the skin, in metres.
};

/// What a pack would make of the clip.
[[nodiscard]] CompressedClip try_precision(const RawClip& clip, const Skeleton& skeleton, const Model& model,
                                           float precision, bool is_additive);

/// The largest distance, over every frame of `clip`, between that skin and the skin that `samples` gives.
[[nodiscard]] float skin_error(const ClipSamples& samples, const RawClip& clip, const Skeleton& skeleton,
                               const Model& model, bool is_additive = false);

}  // namespace sinew
