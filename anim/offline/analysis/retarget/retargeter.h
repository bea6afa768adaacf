#pragma once

#include <span>
#include <vector>

#include "analysis/retarget/feet.h"
#include "analysis/retarget/joint_map.h"

namespace sinew {

/// Puts one skeleton's clips onto another. Both are first brought into the same T-pose, and each target bone then
/// turns from there as its source does. It refers to the rigs, which must outlive it.
class Retargeter {
public:
    /// `body` is the target's. Throws SpecError for a mistake in it, or in `edits`.
    Retargeter(const AnalysedRig& source, const AnalysedRig& target, std::span<const JointPairSpec> edits = {},
               const BodySpec& body = {});

    /// From the source's skeleton and file space to the target's, with the travel left in.
    [[nodiscard]] RawClip operator()(const RawClip& clip) const;

    /// The joint that drives `target_joint`, or `no_joint`.
    [[nodiscard]] int source_of(int target_joint) const noexcept;
    [[nodiscard]] float scale() const noexcept { return scale_; }

private:
    /// A joint that is placed in model space: one that is driven, or one that is left outside the hierarchy of those.
    struct Link {
        int joint = no_joint;
        int leader = no_joint;  ///< The link that it hangs from, which its parent joint may not be.
        int source = no_joint;  ///< With none, it turns with its leader.
        bool is_loose = false;  ///< Its parent does not bring it along, so its translation is animated too.
    };

    void link_joints();
    [[nodiscard]] int leader_of(int joint) const;
    [[nodiscard]] int limb_along(int joint) const;
    [[nodiscard]] int nearest_driven(int joint) const;
    void place_links(std::span<JointPose> pose, const glm::vec3& pelvis) const;
    void space_arms(float spacing, std::span<JointPose> pose) const;
    void pose_body(std::span<const Affine> source_pose, const FootFit& fit, float arm_spacing,
                   std::span<JointPose> pose) const;
    void copy_namesakes(std::span<const Transform> source_pose, std::span<Transform> local_pose) const;
    void copy_same_skeleton(std::span<const Transform> source_pose, std::span<Transform> local_pose) const;
    void write_locals(std::span<const JointPose> pose, std::span<Transform> local_pose) const;

    const AnalysedRig& source_;
    const AnalysedRig& target_;
    JointMap map_;
    float scale_ = 1.0f;
    float arm_spacing_ = 0.0f;
    std::vector<Affine> from_source_reference_;
    std::vector<Affine> target_reference_;
    std::vector<Link> links_;  ///< Leaders first.
};

}  // namespace sinew
