#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"

namespace sinew {

class ClipSamples;

/// Measures how far another version of a clip moves the skin, through the hierarchy.
/// Keeps references to its arguments.
class SkinGauge {
public:
    /// Writes the version's local pose and channels at a time.
    using Version = std::function<void(float time, std::span<Transform> pose, std::span<float> channels)>;

    struct Reading {
        std::vector<float> by_joint;  ///< The worst error of each joint's skin, in metres.
        float worst = 0.0f;
    };

    SkinGauge(const RawClip& clip, const Skeleton& skeleton, const Model& model, bool is_additive);

    [[nodiscard]] Reading measure(const Version& version) const;
    [[nodiscard]] Reading measure(const ClipSamples& samples) const;

    /// The clip's own pose.
    [[nodiscard]] std::span<const Affine> model_pose(int frame) const;

    /// Points in a joint's space whose hull holds its skin.
    [[nodiscard]] std::span<const glm::vec3> skin_of(int joint) const { return points_[joint]; }

    /// Metres that a vertex moves, at most, for a unit of this channel; 0 if it drives no morph.
    [[nodiscard]] float reach_of(int channel) const { return reach_[channel]; }

private:
    void find_skin(const Model& model);
    [[nodiscard]] std::vector<Affine> place(std::span<const Transform> pose) const;

    const RawClip& clip_;
    const Skeleton& skeleton_;
    bool is_additive_;
    std::vector<std::vector<glm::vec3>> points_;
    std::vector<float> reach_;
    std::vector<Affine> model_poses_;
    std::vector<float> channels_;
};

}  // namespace sinew
