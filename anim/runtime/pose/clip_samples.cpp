#include "pose/clip_samples.h"

#include <bit>

#include <glm/geometric.hpp>

#include "pose/kernels.h"
#include "pose/uniform_tracks.h"

namespace sinew {
namespace {

class UniformSamples final : public ClipSamples {
public:
    explicit UniformSamples(const RawClip& clip)
        : shape_{clip.joint_count, clip.channel_count}, tracks_(make_uniform_tracks(clip)) {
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
        kernels().blend({&source, 1}, shape_, out_pose);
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
            channels_of(pose, shape_)[channel] =
                rows_at(tracks_.channels, frame)[channel / lanes].lane[channel % lanes];
        }
    }

    static void hold_rotation(const Row* key_rows, int lane, Row* group) noexcept {
        const auto keys = std::bit_cast<RotationKeys>(std::array{key_rows[0], key_rows[1]});
        glm::vec4 rotation;
        for (int part = 0; part < 4; ++part) rotation[part] = keys.values[RotationKeys::index(part, lane)];
        rotation = glm::normalize(rotation);
        for (int part = 0; part < 4; ++part) group[rotation_row + part].lane[lane] = rotation[part];
    }

    PoseShape shape_;
    UniformTracks tracks_;
    std::vector<SteppedJoint> stepped_joints_;
    std::vector<int> stepped_channels_;
};

}  // namespace

std::shared_ptr<const ClipSamples> make_uniform_samples(const RawClip& clip) {
    return std::make_shared<UniformSamples>(clip);
}

}  // namespace sinew
