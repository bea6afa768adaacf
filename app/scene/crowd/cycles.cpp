#include "app/scene/crowd/cycles.h"

#include <algorithm>
#include <cmath>

#include "renderer/bones.h"
#include "sinew/description.h"
#include "sinew/ik.h"
#include "sinew/inspect.h"
#include "sinew/skinning.h"

namespace sinew {
namespace {

constexpr int settling_steps = 8;
constexpr double settling_step = 0.5;  // Seconds.

}  // namespace

InstancedModel::InstancedModel(const Character& character)
    : model_(character.description().model), is_bones_(model_->meshes.empty()) {
    if (is_bones_) model_ = std::make_shared<Model>(make_bone_model(character.description().skeleton));
}

void InstancedModel::fill_palette(const Instance& instance, std::span<const Affine> model_pose,
                                  std::span<Affine> palette) const noexcept {
    if (!is_bones_) {
        std::ranges::copy(instance.palette(), palette.begin());
        return;
    }
    sinew::fill_palette(*model_, model_pose, palette);
}

Figure InstancedModel::figure(const Instance& instance, std::span<const Affine> model_pose) const {
    Figure figure{.model = model_,
                  .palette = std::vector<Affine>(model_->skin.size()),
                  .channels = {instance.channels().begin(), instance.channels().end()}};
    fill_palette(instance, model_pose, figure.palette);
    return figure;
}

const Clip* leading_clip(const Instance& instance) {
    const std::vector<PlayingClip> playing = playing_clips(instance);
    const auto heaviest = std::ranges::max_element(
        playing, {}, [](const PlayingClip& clip) { return clip.layer == LayerId{} ? clip.weight : 0.0f; });
    return heaviest == playing.end() ? nullptr
                                     : &instance.character().description().clips[static_cast<int>(heaviest->clip)];
}

float SampledCycle::progress(const Instance& instance, double time) const {
    if (is_gait) return inspect_gait(instance).phase;
    return static_cast<float>(time / seconds - std::floor(time / seconds));
}

SampledCycle sample_cycle(const Character& character, const InstancedModel& instanced, float speed, int frames) {
    Instance instance(character);
    Workspace workspace(character);
    set_foot_locking(instance, false);
    if (const auto parameter = character.find_parameter("speed")) instance.set(*parameter, speed);
    for (int step = 0; step < settling_steps; ++step) instance.update(settling_step);

    SampledCycle cycle;
    if (const Clip* clip = leading_clip(instance)) {
        const float period = inspect_gait(instance).period;
        cycle.is_gait = !clip->foot_downs.empty() && period > 0.0f;
        cycle.seconds = std::max(cycle.is_gait ? period : clip->duration, 1e-3f);
    }
    for (int frame = 0; frame < frames; ++frame) {
        if (cycle.is_gait) seek_gait(instance, static_cast<double>(frame) / frames);
        instance.update(cycle.is_gait ? 0.0 : cycle.seconds / frames);
        instance.evaluate(workspace);
        cycle.poses.push_back(instanced.figure(instance, workspace.model_pose(instance)));
    }
    return cycle;
}

}  // namespace sinew
