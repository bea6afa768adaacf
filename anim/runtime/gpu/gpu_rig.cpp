#include <algorithm>

#include "core/failure.h"
#include "gpu/layout.h"
#include "graph/character_data.h"
#include "pose/clip_samples.h"
#include "sinew/gpu_posing.h"

namespace sinew {
namespace {

constexpr std::size_t key_size = 3;

void append_key(std::vector<glm::vec4>& keys, const Transform& local, unsigned held) {
    const glm::quat& turn = local.rotation;
    keys.insert(keys.end(), {{turn.x, turn.y, turn.z, turn.w}, {local.translation, held}, {local.scale, 0.0f}});
}

/// With the last frame twice, so that every frame has a next.
void append_keys(std::vector<glm::vec4>& keys, const ClipSamples& samples) {
    std::array<std::vector<Row>, 3> poses;
    const float frame_seconds = samples.duration / static_cast<float>(std::max(samples.frame_count - 1, 1));
    for (int frame = 0; frame <= samples.frame_count; ++frame) {
        for (std::size_t third = 0; third < poses.size(); ++third) {
            poses[third].resize(samples.shape.rows());
            samples.sample((static_cast<float>(frame) + static_cast<float>(third) / 3.0f) * frame_seconds,
                           poses[third].data());
        }
        for (int joint = 0; joint < samples.shape.joints; ++joint) {
            Transform key = get_joint(poses[0].data(), joint);
            const Transform early = get_joint(poses[1].data(), joint);
            const Transform late = get_joint(poses[2].data(), joint);
            // A track that stands still within a frame may jump at its end.
            unsigned held = 0;
            const auto hold = [&](auto part, unsigned bit) {
                if (early.*part != late.*part) return;
                key.*part = early.*part;
                held |= bit;
            };
            hold(&Transform::translation, step_translation);
            hold(&Transform::rotation, step_rotation);
            hold(&Transform::scale, step_scale);
            append_key(keys, key, held);
        }
    }
}

void append_skeleton(std::vector<glm::vec4>& buffer, const CharacterData& data) {
    const Description& description = data.description;
    buffer.emplace_back(data.shape.joints, description.model->skin.size(), 0.0f, 0.0f);
    for (const int parent : description.skeleton.parents) buffer.emplace_back(parent);
    for (const SkinSlot& slot : description.model->skin) {
        buffer.insert(buffer.end(), slot.joint_from_bind.rows.begin(), slot.joint_from_bind.rows.end());
        buffer.emplace_back(slot.joint);
    }
    buffer[0].z = static_cast<float>(buffer.size());
    for (const Mask& mask : data.graph.masks) {
        for (int joint = 0; joint < data.shape.joints; ++joint)
            buffer.emplace_back(mask.rows[joint / lanes].lane[joint % lanes]);
    }
    buffer[0].w = static_cast<float>(buffer.size());
}

}  // namespace

GpuRig::GpuRig(Character character, std::size_t max_bytes) : character_(std::move(character)) {
    const CharacterData& data = character_.data();
    const int joints = data.shape.joints;
    if (joints > max_joints) {
        raise_error(Error("a skeleton of " + std::to_string(joints) + " joints is past the limit of " +
                          std::to_string(max_joints) + " for posing on the GPU"));
    }
    append_skeleton(buffer_, data);
    const std::size_t table = buffer_.size();
    const std::size_t room = std::min<std::size_t>(data.description.clips.size() + 2, gpu::max_index + 1);
    buffer_.resize(table + room, glm::vec4(0.0f));
    const auto start_clip = [&](int frames) {
        buffer_[table + frame_counts_.size()].x = static_cast<float>(buffer_.size());
        frame_counts_.push_back(frames);
    };
    for (const std::vector<Row>* pose : {&data.rest_pose, &data.neutral_pose}) {
        start_clip(1);
        for (int key = 0; key < 2 * joints; ++key) append_key(buffer_, get_joint(pose->data(), key % joints), 0);
    }

    // A float counts no further than this.
    const std::size_t max_size = std::min(max_bytes / sizeof(glm::vec4), std::size_t{1} << 24);
    clip_numbers_.resize(data.description.clips.size());
    for (const ClipPlayer& player : data.graph.players) {
        const ClipSamples* samples = player.slot->resident.load(std::memory_order_acquire);
        if (!samples || clip_numbers_[player.clip_index] != 0 || frame_counts_.size() == room ||
            buffer_.size() + key_size * joints * (samples->frame_count + 1) > max_size)
            continue;
        clip_numbers_[player.clip_index] = static_cast<std::uint16_t>(frame_counts_.size());
        start_clip(samples->frame_count);
        append_keys(buffer_, *samples);
    }
}

}  // namespace sinew
