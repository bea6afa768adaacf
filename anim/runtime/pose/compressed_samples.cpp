#include "pose/compressed_samples.h"

#include <algorithm>

#include "pose/clip_format.h"
#include "pose/simd_targets.h"
#include "sinew/clip.h"

#define SINEW_LANES row_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/compressed_samples.cpp"
#include <hwy/foreach_target.h>

#include "pose/unpack-inl.h"

#if HWY_ONCE
namespace sinew {
namespace {

using namespace SINEW_LANES;
HWY_EXPORT(unpack);

class CompressedSamples final : public ClipSamples {
public:
    explicit CompressedSamples(PackedTracks tracks) : tracks_(std::move(tracks)) {
        shape = tracks_.shape;
        frame_count = tracks_.frame_count;
        duration = tracks_.duration;
    }

    void sample(float time, Row* out_pose) const noexcept override {
        HWY_DYNAMIC_DISPATCH(unpack)(tracks_, time, out_pose);
    }

    [[nodiscard]] std::size_t size_in_bytes() const noexcept override {
        const auto bytes = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
        return bytes(tracks_.rows, tracks_.constants, tracks_.bases, tracks_.segments, tracks_.segment_rows,
                     tracks_.curves, tracks_.terms, tracks_.residuals);
    }

    /// Null if that would take more than `room` bytes, or if some track is stepped.
    [[nodiscard]] std::shared_ptr<const ClipSamples> unpacked(std::size_t room) const {
        const auto frames = static_cast<std::uint64_t>(tracks_.frame_count);
        if ((frames + 1) * shape.rows() * sizeof(Row) > room || shape.joints == 0 ||
            std::ranges::any_of(tracks_.rows, [](const PackedTracks::TrackRow& row) { return row.stepped_lanes != 0; }))
            return nullptr;
        RawClip raw;
        raw.frame_count = tracks_.frame_count;
        raw.joint_count = shape.joints;
        raw.channel_count = shape.channels;
        raw.duration = tracks_.duration;
        std::vector<Row> pose(shape.rows());
        for (int frame = 0; frame < raw.frame_count; ++frame) {
            sample(raw.time_of(frame), pose.data());
            for (int joint = 0; joint < shape.joints; ++joint) raw.transforms.push_back(get_joint(pose.data(), joint));
            const float* channels = channels_of(pose.data(), shape);
            raw.channel_values.insert(raw.channel_values.end(), channels, channels + shape.channels);
        }
        return make_uniform_samples(raw, true);
    }

private:
    PackedTracks tracks_;
};

}  // namespace

std::shared_ptr<const ClipSamples> load_compressed_samples(std::span<const std::uint8_t> bytes, PoseShape shape,
                                                           std::size_t room_to_unpack) {
    const auto compressed = std::make_shared<const CompressedSamples>(read_packed_tracks(bytes, shape));
    const std::shared_ptr<const ClipSamples> unpacked = compressed->unpacked(room_to_unpack);
    return unpacked ? unpacked : compressed;
}

}  // namespace sinew
#endif
