#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/padding.h"
#include "modifiers/chain.h"
#include "modifiers/look_at.h"
#include "modifiers/two_bone.h"
#include "sinew/post_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

struct ModifierFrame;

/// What an instance holds for one goal.
struct GoalState {
    glm::vec3 position{0.0f};
    float weight = 0.0f;
    glm::quat rotation = no_rotation;
    glm::vec3 pole{0.0f};
    bool is_set = false;  ///< By the host, and so in world space. Until then it is the spec's, in model space.
    bool has_rotation = false;
    bool has_pole = false;
    Padding<1> padding{};

    // What the last evaluation did.
    float used_weight = 0.0f;
    float distance = 0.0f;
    float angle = 0.0f;
};

/// The goals that `body` has with no set-up, replaced or followed by those of `spec`.
[[nodiscard]] std::vector<GoalSpec> all_goals(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body);

/// A compiled `GoalSpec`.
class GoalSolver {
public:
    /// `rest` is in model space. Throws SpecError.
    GoalSolver(const GoalSpec& spec, const Skeleton& skeleton, std::span<const Affine> rest,
               std::span<const std::string> parameter_names);

    [[nodiscard]] int top_joint() const noexcept { return top_; }
    [[nodiscard]] GoalKind kind() const noexcept { return kind_; }
    [[nodiscard]] GoalState first_state() const noexcept { return {.position = target_, .weight = weight_}; }

    void apply(GoalState& state, const ModifierFrame& frame, const PoseEditor& pose) const noexcept;

    std::string name;

private:
    void reach(const PoseEditor& pose, const glm::vec3& target, const std::optional<glm::vec3>& pole,
               float weight) const noexcept;

    GoalKind kind_;
    glm::vec3 target_;
    float weight_;
    int parameter_ = -1;
    int channel_ = -1;
    int top_ = no_joint;
    int end_ = no_joint;
    glm::quat end_rest_ = no_rotation;

    TwoBoneLimb limb_;
    std::optional<glm::vec3> pole_;
    float softness_;
    Chain chain_;
    LookAt look_at_;
};

}  // namespace sinew
