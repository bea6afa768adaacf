#pragma once

#include <vector>

#include "modifiers/trunk.h"
#include "sinew/post_spec.h"

namespace sinew {

template <class Real>
struct ConstraintState {
    Real animated_share;  ///< Of the pose, that comes from clips which turn the joint.
    Real animated_roll;   ///< The source's, before IK.
    Rotation<Real> turn;  ///< What the last evaluation did.
};

/// Twist joints, and VRM's node constraints. Its state is a `ConstraintState` for each.
class Constraints final : public LaneModifier {
public:
    struct Constraint {
        ConstraintKind kind;
        int joint;
        int parent;
        int source;
        int source_parent;  ///< What the source's turn is measured against.
        glm::vec3 axis;
        float weight;
        JointSet carried;  ///< Without the child that leads to the source, which must stay where it is.
    };

    /// Those that constraints read or turn, which the core must have. Throws SpecError.
    [[nodiscard]] static std::vector<int> joints_in(std::span<const ConstraintSpec> specs, const Skeleton& skeleton);

    /// `rest` is in model space. Throws SpecError.
    Constraints(std::span<const ConstraintSpec> specs, const Skeleton& skeleton, const Subtrees& subtrees,
                const Trunk& trunk, std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "constraints"; }
    [[nodiscard]] std::size_t state_size() const noexcept override {
        return constraints.size() * sizeof(ConstraintState<float>);
    }
    [[nodiscard]] bool has_work(const std::byte*, const Ground*) const noexcept override {
        return !constraints.empty();
    }
    void observe(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void observe_in(const Bodies& bodies) const noexcept;
    void apply_to(const Bodies& bodies) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    std::vector<Constraint> constraints;
    std::vector<glm::quat> rest_rotations;  ///< By joint, in model space.
};

}  // namespace sinew
