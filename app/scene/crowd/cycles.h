#pragma once

#include <vector>

#include "renderer/draw_list.h"
#include "sinew/instance.h"

namespace sinew {

struct Clip;

/// The model to instance: the character's own, or for a rig with no mesh one made of its bones.
class InstancedModel {
public:
    explicit InstancedModel(const Character& character);

    [[nodiscard]] const std::shared_ptr<const Model>& model() const noexcept { return model_; }
    [[nodiscard]] bool is_bones() const noexcept { return is_bones_; }

    /// `model()`'s palette, from an evaluated instance and its model pose. The pose is read only for bones.
    void fill_palette(const Instance& instance, std::span<const Affine> model_pose,
                      std::span<Affine> palette) const noexcept;

    [[nodiscard]] Figure figure(const Instance& instance, std::span<const Affine> model_pose) const;

private:
    std::shared_ptr<const Model> model_;
    bool is_bones_;
};

/// One loop of what a character plays at a steady speed, as poses at the origin.
struct SampledCycle {
    std::vector<Figure> poses;
    float seconds = 1.0f;
    bool is_gait = false;  ///< The poses then go by gait phase, and else by time.

    /// How far through it, from 0 to 1, an instance is that has played at that speed for `time`.
    [[nodiscard]] float progress(const Instance& instance, double time) const;
};

[[nodiscard]] SampledCycle sample_cycle(const Character& character, const InstancedModel& instanced, float speed,
                                        int frames);

/// The clip with the most weight in the base layer, or null if none plays.
[[nodiscard]] const Clip* leading_clip(const Instance& instance);

}  // namespace sinew
