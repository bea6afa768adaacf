#include "pose/clip_samples.h"

#include <bit>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/failure.h"
#include "pose/kernels.h"
#include "pose/uniform_tracks.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

class UniformSamples final : public ClipSamples {
public:
    UniformSamples(const RawClip& clip, bool is_exact)
        : tracks_(make_uniform_tracks(clip, is_exact && clip.stepped_joints.empty())) {
        shape = {clip.joint_count, clip.channel_count};
        frame_count = tracks_.frame_count;
        duration = tracks_.duration;
        for (int joint = 0; joint < static_cast<int>(clip.stepped_joints.size()); ++joint) {
            if (clip.stepped_joints[joint] != 0) stepped_joints_.push_back({joint, clip.stepped_joints[joint]});
        }
        for (int channel = 0; channel < static_cast<int>(clip.stepped_channels.size()); ++channel) {
            if (clip.stepped_channels[channel] != 0) stepped_channels_.push_back(channel);
        }
        if (stepped_joints_.empty() && stepped_channels_.empty()) direct = &tracks_;
    }

    void sample(float time, Row* out_pose) const noexcept override {
        const BlendSource source = keys_at(tracks_, time, 1.0f);
        kernels().blend({&source, 1}, shape, out_pose);
        if (!direct) hold_steps(source.frame, out_pose);
    }

    [[nodiscard]] std::size_t size_in_bytes() const noexcept override {
        return tracks_.rows.size() * sizeof(Row) + tracks_.groups.size() * sizeof(GroupStreams);
    }

private:
    struct SteppedJoint {
        int joint;
        std::uint8_t bits;
    };

    [[nodiscard]] const Row* rows_at(Stream stream, std::size_t frame) const noexcept {
        return tracks_.rows.data() + (stream.offset + frame * stream.stride) / sizeof(Row);
    }

    void hold_steps(std::size_t frame, Row* pose) const noexcept {
        for (const SteppedJoint& stepped : stepped_joints_) {
            const GroupStreams& streams = tracks_.groups[stepped.joint / lanes];
            Row* group = pose + stepped.joint / lanes * rows_per_group;
            const int lane = stepped.joint % lanes;
            const auto hold = [&](Stream stream, int first_row) {
                for (int axis = 0; axis < 3; ++axis) {
                    group[first_row + axis].lane[lane] = rows_at(stream, frame)[axis].lane[lane];
                }
            };
            if (stepped.bits & step_translation) hold(streams.translation, translation_row);
            if (stepped.bits & step_scale) hold(streams.scale, scale_row);
            if (stepped.bits & step_rotation) hold_rotation(rows_at(streams.rotation, frame), lane, group);
        }
        for (const int channel : stepped_channels_) {
            channels_of(pose, shape)[channel] = rows_at(tracks_.channels, frame)[channel / lanes].lane[channel % lanes];
        }
    }

    static void hold_rotation(const Row* key_rows, int lane, Row* group) noexcept {
        const auto keys = std::bit_cast<RotationKeys>(std::array{key_rows[0], key_rows[1]});
        glm::vec4 rotation;
        for (int part = 0; part < 4; ++part) rotation[part] = keys.values[RotationKeys::index(part, lane)];
        rotation = glm::normalize(rotation);
        for (int part = 0; part < 4; ++part) group[rotation_row + part].lane[lane] = rotation[part];
    }

    UniformTracks tracks_;
    std::vector<SteppedJoint> stepped_joints_;
    std::vector<int> stepped_channels_;
};

}  // namespace

std::shared_ptr<const ClipSamples> make_uniform_samples(const RawClip& clip, bool is_exact) {
    return std::make_shared<UniformSamples>(clip, is_exact);
}

Clip make_clip(std::string name, const RawClip& raw) {
    const auto require = [&name](bool holds, const char* fault) {
        if (!holds) raise_error(Error("the clip \"" + name + "\" " + fault));
    };
    const auto has_size = [](const auto& list, int frames, int each) {
        return std::ssize(list) == std::ptrdiff_t{frames} * each;
    };
    require(raw.frame_count > 0 && raw.joint_count > 0 && has_size(raw.transforms, raw.frame_count, raw.joint_count) &&
                has_size(raw.channel_values, raw.frame_count, raw.channel_count) &&
                has_size(raw.stepped_joints, !raw.stepped_joints.empty(), raw.joint_count) &&
                has_size(raw.stepped_channels, !raw.stepped_channels.empty(), raw.channel_count),
            "does not have a value for each frame, joint and channel");
    const auto is_usable = [](const Transform& local) {
        const glm::vec3 sum = local.translation + local.scale;
        return std::isfinite(sum.x + sum.y + sum.z) && std::isnormal(glm::dot(local.rotation, local.rotation));
    };
    require(std::ranges::all_of(raw.transforms, is_usable) &&
                std::ranges::all_of(raw.channel_values, [](float value) { return std::isfinite(value); }),
            "has a number that is not finite, or a rotation of no length");
    return {.name = std::move(name),
            .duration = raw.duration,
            .samples = std::make_shared<ClipSlot>(make_uniform_samples(raw))};
}

RawClip to_raw_clip(const Clip& clip, const Skeleton& skeleton) {
    const PoseShape shape{skeleton.joint_count(), skeleton.channel_count()};
    if (!clip.samples || clip.samples->shape != shape)
        raise_error(Error("the clip \"" + clip.name + "\" is for another skeleton"));
    const auto max_frames = static_cast<int>(limits::decoded_clip_bytes / (sizeof(Row) * std::max(shape.rows(), 1)));
    RawClip raw(skeleton, std::min(static_cast<int>(std::round(clip.duration * 60.0f)) + 1, max_frames), clip.duration);
    const ClipSamples* samples = clip.samples->acquire();
    std::vector<Row> pose(shape.rows());
    for (int frame = 0; samples != nullptr && frame < raw.frame_count; ++frame) {
        samples->sample(raw.time_of(frame), pose.data());
        for (int joint = 0; joint < shape.joints; ++joint) raw.pose(frame)[joint] = get_joint(pose.data(), joint);
        std::copy_n(channels_of(pose.data(), shape), shape.channels, raw.channels(frame).begin());
    }
    return raw;
}

std::size_t Clip::size_in_bytes() const noexcept {
    const ClipSamples* resident = samples ? samples->resident.load(std::memory_order_acquire) : nullptr;
    return resident ? resident->size_in_bytes() : 0;
}

}  // namespace sinew
