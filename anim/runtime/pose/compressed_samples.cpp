#include "pose/compressed_samples.h"

#include "pose/clip_format.h"
#include "pose/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/compressed_samples.cpp"
#include <hwy/foreach_target.h>

#include "pose/unpack-inl.h"

#if HWY_ONCE
namespace sinew {
namespace {

HWY_EXPORT(unpack);

class CompressedSamples final : public ClipSamples {
public:
    explicit CompressedSamples(PackedTracks tracks) : tracks_(std::move(tracks)) { shape = tracks_.shape; }

    void sample(float time, Row* out_pose) const noexcept override {
        HWY_DYNAMIC_DISPATCH(unpack)(tracks_, time, out_pose);
    }

    [[nodiscard]] std::size_t size_in_bytes() const noexcept override {
        const auto bytes = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
        return bytes(tracks_.rows, tracks_.constants, tracks_.bases, tracks_.segments, tracks_.segment_rows,
                     tracks_.terms, tracks_.residuals);
    }

private:
    PackedTracks tracks_;
};

}  // namespace

std::shared_ptr<const ClipSamples> load_compressed_samples(std::span<const std::uint8_t> bytes, PoseShape shape) {
    return std::make_shared<CompressedSamples>(read_packed_tracks(bytes, shape));
}

}  // namespace sinew
#endif
