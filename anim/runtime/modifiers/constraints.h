#pragma once

#include <vector>

#include "sinew/modifier.h"
#include "sinew/post_spec.h"

namespace sinew {

/// Twist joints, and VRM's node constraints. Its state is a `Now` for each.
class Constraints final : public Modifier {
public:
    /// `rest` is in model space. Refers to `subtrees`. Throws SpecError.
    Constraints(std::span<const ConstraintSpec> specs, const Skeleton& skeleton, const Subtrees& subtrees,
                std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "constraints"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return constraints_.size() * sizeof(Now); }
    [[nodiscard]] bool has_work(const std::byte*, const Ground*) const noexcept override {
        return !constraints_.empty();
    }
    void observe(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

private:
    struct Now {
        float animated_roll;  ///< The source's, before IK.
        float angle;          ///< What the last evaluation did.
    };

    struct Constraint {
        ConstraintKind kind;
        int joint;
        int parent;
        int source;
        int source_parent;  ///< What the source's turn is measured against.
        int kept;           ///< The joint's child that leads to the source, which must stay where it is.
        glm::vec3 axis;
        float weight;
    };

    /// A joint's rotation from the rest pose, in model space.
    [[nodiscard]] glm::quat turned(const PoseEditor& pose, int joint) const noexcept;
    [[nodiscard]] glm::quat turned_against(const PoseEditor& pose, int joint, int parent) const noexcept;
    /// As `turned_against` its parent.
    [[nodiscard]] glm::quat wanted(const Constraint& constraint, const Now& now,
                                   const ModifierFrame& frame) const noexcept;

    const Subtrees& subtrees_;
    std::vector<Constraint> constraints_;
    std::vector<glm::quat> rest_;
};

}  // namespace sinew
