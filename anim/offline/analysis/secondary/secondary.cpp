#include "analysis/secondary/secondary.h"

#include "analysis/secondary/parts.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// To a millimetre on a person, so that a written file is easy to read.
class Rounder {
public:
    explicit Rounder(float height) : scale_(std::pow(10.0f, 4.0f - std::ceil(std::log10(std::max(height, 1e-3f))))) {}

    void operator()(float& value) const { value = std::round(value * scale_) / scale_ + 0.0f; }
    void operator()(glm::vec3& vector) const {
        for (int axis = 0; axis < 3; ++axis) (*this)(vector[axis]);
    }

private:
    float scale_;
};

void round_off(Secondary& found, float height) {
    const Rounder length(height);
    const Rounder share(1.5f);
    for (ChainSpec& chain : found.springs.chains) {
        if (chain.tip) length(*chain.tip);
        length(chain.stiffness);
        length(chain.gravity);
        length(chain.radius);
    }
    for (ColliderSpec& collider : found.springs.colliders) {
        length(collider.offset);
        length(collider.radius);
        collider.shape == ColliderShape::plane ? share(collider.axis = unit_or(collider.axis, up_axis))
                                               : length(collider.axis);
    }
    for (ConstraintSpec& constraint : found.constraints) {
        share(constraint.axis = unit_or(constraint.axis, left_axis));
        share(constraint.weight);
    }
}

/// Staging turns and scales the skeleton, and may give it another rest pose.
Secondary stated_secondary(const Analysis& analysis, std::span<const Affine> rest) {
    const Sources& sources = *analysis.sources;
    const std::vector<Affine> own_rest = to_model_space(sources.skeleton, sources.skeleton.rest);
    const auto restage = [&](const std::string& name, glm::vec3& vector) {
        const int joint = sources.skeleton.find_joint(name);
        const glm::vec3 staged = transform_vector(rest[joint] * inverse(own_rest[joint]), vector);
        if (std::isfinite(glm::length(staged))) vector = staged;
    };
    const float scale = analysis.staging.scale.x;
    Secondary found{sources.springs, sources.constraints};
    for (ChainSpec& chain : found.springs.chains) {
        if (chain.tip) restage(chain.joints.back(), *chain.tip);
        chain.stiffness *= scale;
        chain.gravity = scale * (analysis.staging.rotation * chain.gravity);
        chain.radius *= scale;
    }
    for (ColliderSpec& collider : found.springs.colliders) {
        restage(collider.joint, collider.offset);
        restage(collider.joint, collider.axis);
        collider.radius *= scale;
    }
    for (ConstraintSpec& constraint : found.constraints) restage(constraint.joint, constraint.axis);
    return found;
}

}  // namespace

std::shared_ptr<const Secondary> find_secondary(const Analysis& analysis) {
    const std::vector<Affine> rest = to_model_space(analysis.skeleton, analysis.skeleton.rest);
    Secondary found = stated_secondary(analysis, rest);
    if (analysis.rig->has_body() && found.springs.chains.empty()) {
        found.springs = {find_chains(analysis, rest)};
        if (!found.springs.chains.empty()) fit_colliders(analysis, rest, found.springs);
    }
    if (found.constraints.empty()) found.constraints = find_twist_joints(analysis, rest);
    round_off(found, analysis.body.height);
    return std::make_shared<const Secondary>(std::move(found));
}

}  // namespace sinew
