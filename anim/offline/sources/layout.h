#pragma once

#include <span>
#include <vector>

#include "sinew/skeleton.h"
#include "sources/binding.h"

namespace sinew {

/// Scales that differ by less than this share are the same.
constexpr float scale_noise = 1e-4f;

/// A file whose clips play on a rig, and how.
struct BoundFile {
    const SourceRig* source = nullptr;
    const Binding* binding = nullptr;
};

/// Which of a rig's nodes become joints, and in what order.
///
/// Joints inherit scale in the ordinary way, and only so. Where a node's child does not (Maya's segment scale
/// compensation), the node's scale moves to a hidden joint under it, from which its skin and its ordinary
/// children hang.
class JointLayout {
public:
    /// Throws Error if there are too many joints.
    JointLayout(const SourceRig& rig, std::span<const BoundFile> files);

    [[nodiscard]] const Skeleton& skeleton() const noexcept { return skeleton_; }

    /// `no_joint` for a node that was left out.
    [[nodiscard]] int joint_of(int node) const noexcept { return places_[node].joint; }

    /// The joint that has the node's whole transform, scale included.
    [[nodiscard]] int scaled_joint_of(int node) const noexcept { return places_[node].scaled_joint; }

    /// From the nodes' local transforms, which it overwrites, to the joints'.
    void to_pose(std::span<Transform> nodes, std::span<Transform> out_pose) const noexcept;

private:
    struct Place {
        int parent = -1;
        Inherit inherit = Inherit::whole;  ///< `whole` unless the difference shows.
        bool is_split = false;
        int joint = no_joint;
        int scaled_joint = no_joint;
    };

    void place_joints(const SourceRig& rig, const std::vector<bool>& is_kept);

    std::vector<Place> places_;
    Skeleton skeleton_;
};

}  // namespace sinew
