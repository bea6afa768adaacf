#include "compress/skin_gauge.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "pose/clip_samples.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float shell_radius = 0.03f;

struct Box {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};
};

}  // namespace

SkinGauge::SkinGauge(const RawClip& clip, const Skeleton& skeleton, const Model& model, bool is_additive)
    : clip_(clip),
      skeleton_(skeleton),
      is_additive_(is_additive),
      points_(clip.joint_count),
      reach_(clip.channel_count) {
    find_skin(model);
    model_poses_.reserve(clip.transforms.size());
    channels_.resize(clip.channel_values.size());
    std::vector<Transform> local(clip.joint_count);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        // Minutes into a clip, a float's time misses the frame by more than the bound allows, for any version of it.
        clip.sample(clip.time_of(frame), local,
                    std::span(channels_).subspan(std::size_t(frame) * clip.channel_count, clip.channel_count));
        const std::vector<Affine> pose = place(local);
        model_poses_.insert(model_poses_.end(), pose.begin(), pose.end());
    }
}

void SkinGauge::find_skin(const Model& model) {
    const std::vector<Affine> rest = to_model_space(skeleton_, skeleton_.rest);
    std::vector<Box> boxes(rest.size());
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            for (int entry = 0; entry < 4 && vertex.weights[entry] > 0.0f; ++entry) {
                const SkinSlot& slot = model.skin[vertex.slots[entry]];
                const glm::vec3 point = transform_point(slot.joint_from_bind, vertex.position);
                boxes[slot.joint] = {glm::min(boxes[slot.joint].low, point), glm::max(boxes[slot.joint].high, point)};
            }
        }
        for (const MorphTarget& target : mesh.morphs) {
            for (const MorphOffset& offset : target.offsets) {
                const SkinSlot& slot = model.skin[mesh.vertices[offset.vertex].slots[0]];
                const glm::vec3 moved =
                    transform_vector(rest[slot.joint], transform_vector(slot.joint_from_bind, offset.position));
                reach_[target.channel] = std::max(reach_[target.channel], glm::length(moved));
            }
        }
    }
    for (std::size_t joint = 0; joint < rest.size(); ++joint) {
        for (const glm::vec3& axis : {left_axis, up_axis, forward_axis}) {
            const float scale = glm::length(transform_vector(rest[joint], axis));
            const glm::vec3 point = axis * (shell_radius / (scale > 1e-6f ? scale : 1.0f));
            points_[joint].insert(points_[joint].end(), {point, -point});
        }
        const Box& box = boxes[joint];
        for (int corner = 0; corner < 8 && box.low.x <= box.high.x; ++corner) {
            points_[joint].push_back(glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4)));
        }
    }
}

std::vector<Affine> SkinGauge::place(std::span<const Transform> pose) const {
    if (!is_additive_) return to_model_space(skeleton_, pose);
    std::vector<Transform> added = skeleton_.rest;
    for (std::size_t joint = 0; joint < added.size(); ++joint) {
        added[joint] = {added[joint].translation + pose[joint].translation,
                        added[joint].rotation * pose[joint].rotation, added[joint].scale * pose[joint].scale};
    }
    return to_model_space(skeleton_, added);
}

std::span<const Affine> SkinGauge::model_pose(int frame) const {
    return std::span(model_poses_).subspan(static_cast<std::size_t>(frame) * clip_.joint_count, clip_.joint_count);
}

SkinGauge::Reading SkinGauge::measure(const Version& version) const {
    Reading reading{std::vector<float>(clip_.joint_count)};
    std::vector<Transform> pose(clip_.joint_count);
    std::vector<float> channels(clip_.channel_count);
    for (int frame = 0; frame < clip_.frame_count; ++frame) {
        version(clip_.time_of(frame), pose, channels);
        float from_morphs = 0.0f;
        for (int channel = 0; channel < clip_.channel_count; ++channel) {
            from_morphs += reach_[channel] *
                           std::abs(channels[channel] - channels_[std::size_t(frame) * clip_.channel_count + channel]);
        }
        const std::vector<Affine> placed = place(pose);
        for (int joint = 0; joint < clip_.joint_count; ++joint) {
            const auto off = [&](int row) { return placed[joint].rows[row] - model_pose(frame)[joint].rows[row]; };
            const glm::vec4 x = off(0);
            const glm::vec4 y = off(1);
            const glm::vec4 z = off(2);
            float square = 0.0f;
            for (const glm::vec3& point : points_[joint]) {
                const glm::vec4 column(point, 1.0f);
                const glm::vec3 error(glm::dot(x, column), glm::dot(y, column), glm::dot(z, column));
                square = std::max(square, glm::dot(error, error));
            }
            reading.by_joint[joint] = std::max(reading.by_joint[joint], std::sqrt(square) + from_morphs);
            reading.worst = std::max(reading.worst, reading.by_joint[joint]);
        }
    }
    return reading;
}

SkinGauge::Reading SkinGauge::measure(const ClipSamples& samples) const {
    const PoseShape shape{clip_.joint_count, clip_.channel_count};
    std::vector<Row> rows(shape.rows());
    return measure([&](float time, std::span<Transform> pose, std::span<float> channels) {
        samples.sample(time, rows.data());
        for (int joint = 0; joint < shape.joints; ++joint) pose[joint] = get_joint(rows.data(), joint);
        std::copy_n(channels_of(rows.data(), shape), shape.channels, channels.begin());
    });
}

}  // namespace sinew
