#pragma once

#include <span>

#include "analysis/body/rig.h"

namespace sinew {

/// A target joint in the staged space.
struct JointPose {
    glm::vec3 position{0.0f};
    glm::quat turn{1.0f, 0.0f, 0.0f, 0.0f};  ///< From the reference pose, in which the feet are flat.
};

struct FootFit {
    const AnalysedRig& source;
    const AnalysedRig& target;
    float scale = 1.0f;  ///< The target's leg length over the source's.
    float lift = 0.0f;   ///< Puts the source's floor at y = 0.

    /// Where the target's pelvis goes: the source's path, scaled about the height of the ankles.
    [[nodiscard]] glm::vec3 pelvis(std::span<const Affine> source_pose) const noexcept;

    /// Where a leg's ankle goes, so that the foot rolls on the floor when the source's does.
    [[nodiscard]] glm::vec3 ankle(std::span<const Affine> source_pose, std::span<const JointPose> pose,
                                  std::size_t leg) const noexcept;

    /// From 1 for a source foot on the floor to 0 for one well above it.
    [[nodiscard]] float groundedness(std::span<const Affine> source_pose, std::size_t leg) const noexcept;

    /// Likewise, but 0 as soon as the foot is too high to bear weight.
    [[nodiscard]] float bearing(std::span<const Affine> source_pose, std::size_t leg) const noexcept;

    /// The height of the source's sole, in leg lengths.
    [[nodiscard]] float clearance(std::span<const Affine> source_pose, std::size_t leg) const noexcept;
};

/// How far the hips must come down for the leg to reach `goal`.
[[nodiscard]] float shortfall(const Leg& leg, std::span<const JointPose> pose, const glm::vec3& goal) noexcept;

/// Forwards, unless it stands with its knee well back, as a bird seems to.
[[nodiscard]] glm::vec3 knee_way(const AnalysedRig& rig, const Leg& leg) noexcept;

/// Turns the thigh and the shin to bring the ankle to `goal`, keeping the plane that the knee bends in.
void bend_leg(const Leg& leg, const glm::vec3& goal, const glm::vec3& way, std::span<JointPose> pose) noexcept;

}  // namespace sinew
