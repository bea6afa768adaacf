#include "sinew/sampler.h"

#include "graph/character_data.h"
#include "pose/clip_samples.h"

namespace sinew {

struct Sampler::Parts {
    Character character;
    std::span<const Clip> clips = character.description().clips;
    std::vector<Row> pose = character.data().rest_pose;

    [[nodiscard]] const Clip* clip(ClipId id) const {
        const auto index = static_cast<std::size_t>(id);
        return index < clips.size() ? &clips[index] : nullptr;
    }
};

Sampler::Sampler(Character character) : parts_(std::make_unique<Parts>(Parts{std::move(character)})) {}
Sampler::Sampler(Sampler&& other) noexcept = default;
Sampler& Sampler::operator=(Sampler&& other) noexcept = default;
Sampler::~Sampler() = default;

std::optional<ClipId> Sampler::find_clip(std::string_view name) const noexcept {
    return parts_->character.find_clip(name);
}

float Sampler::duration(ClipId clip) const noexcept {
    return parts_->character.duration(clip);
}

bool Sampler::sample(ClipId clip, float time) noexcept {
    const ClipSamples* samples = parts_->clip(clip) ? parts_->clip(clip)->samples->acquire() : nullptr;
    if (samples) samples->sample(time, parts_->pose.data());
    return samples != nullptr;
}

Transform Sampler::local_transform(JointId joint) const noexcept {
    const auto index = static_cast<int>(joint);
    return index >= 0 && index < parts_->character.joint_count() ? get_joint(parts_->pose.data(), index) : Transform{};
}

}  // namespace sinew
