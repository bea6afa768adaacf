#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "modifiers/body_step.h"
#include "modifiers/two_bone.h"
#include "sinew/skeleton.h"

namespace sinew {

constexpr int sole_points = 3;  ///< Heel, ball and tip.
constexpr int ball_point = 1;

/// A foot as animated, in model space. Every frame has room for eight, so it is left uninitialised.
struct FootPose {
    glm::vec3 ankle;
    std::array<glm::vec3, sole_points> sole;
    std::array<glm::vec2, sole_points> pivots;  ///< As (x, z): what the foot rolls about over each sole point.
    float height;                               ///< Of the lowest sole point.
    float contact;
};

/// A leg, with its sole.
struct Foot {
    std::string name;
    TwoBoneLimb limb;
    int contact_channel = -1;
    bool is_front = false;
    int ball_joint = no_joint;    ///< The first toe joint, or else the ankle. It carries the ball and the tip.
    std::vector<int> loose_toes;  ///< Toe joints that hang from something other than the foot.
    glm::vec3 heel{0.0f};
    glm::vec3 ball{0.0f};
    glm::vec3 tip{0.0f};
    glm::vec3 ball_pivot{0.0f};
    float length = 0.0f;  ///< Of the leg, from the hip down to the sole.

    [[nodiscard]] FootPose measure(const PoseEditor& pose, std::span<const float> channels) const noexcept;

    /// Bends the leg to bring the ankle to `target`, or as near as it goes, and turns the foot by `turn`.
    void reach(const PoseEditor& pose, const glm::vec3& target, const glm::quat& turn, float roll = 0.0f,
               bool is_one_way = false) const noexcept;
};

/// Empty for a leg whose joints do not hang from each other. `rest` is in model space.
[[nodiscard]] std::optional<Foot> make_foot(const Leg& leg, const BodyMap& body, const Subtrees& subtrees,
                                            std::span<const Affine> rest);

}  // namespace sinew
