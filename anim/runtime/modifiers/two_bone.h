#pragma once

#include <glm/mat3x3.hpp>

#include "sinew/maths.h"
#include "sinew/pose_editor.h"

namespace sinew {

[[nodiscard]] inline Affine rigid_move(const glm::vec3& from, const glm::mat3& turn, const glm::vec3& to) noexcept {
    const glm::vec3 shift = to - turn * from;
    const auto row = [&](int index) { return glm::vec4(turn[0][index], turn[1][index], turn[2][index], shift[index]); };
    return {{row(0), row(1), row(2)}};
}

/// In limb lengths: a middle joint this far off the line shows which way the limb bends.
constexpr float clear_bend = 0.06f;

/// A limb as animated, and where its end should go, all in one space.
struct TwoBoneProblem {
    glm::vec3 root{0.0f};
    glm::vec3 middle{0.0f};
    glm::vec3 end{0.0f};
    glm::vec3 target{0.0f};

    /// The way the middle joint goes when the limb bends from straight. A bent limb keeps its own way.
    glm::vec3 bend_hint = forward_axis;

    /// The way the middle joint is turned to point, by `pole_weight`. It fades as it lines up with the limb.
    glm::vec3 pole = forward_axis;
    float pole_weight = 0.0f;

    float softness = 0.0f;  ///< The share of the limb's length over which it eases straight.
};

struct TwoBoneAnswer {
    glm::vec3 middle{0.0f};
    glm::vec3 end{0.0f};
    glm::mat3 upper_turn{1.0f};  ///< Of each bone, from how it was animated.
    glm::mat3 lower_turn{1.0f};
};

/// Keeps both lengths and is finite for any finite problem. A target on the animated end changes nothing.
[[nodiscard]] TwoBoneAnswer solve_two_bone(const TwoBoneProblem& problem) noexcept;

/// Three joints of a skeleton. Others may lie between them, and `end` need not hang from `middle`.
/// A peg has no joint at its end, so `end` repeats `middle`; and if it is all one part, `root` does too.
struct TwoBoneLimb {
    int root = no_joint;
    int middle = no_joint;
    int end = no_joint;
    glm::vec3 peg_end{0.0f};    ///< In the end joint's space.
    glm::vec3 bend_hint{0.0f};  ///< In the root joint's space.
    float length = 0.0f;        ///< At rest.

    TwoBoneLimb() = default;

    /// `usual_bend` is in model space, and serves when the rest pose is straight.
    TwoBoneLimb(int root_joint, int middle_joint, int end_joint, std::span<const Affine> rest,
                const glm::vec3& usual_bend, const glm::vec3& peg = glm::vec3(0.0f));

    [[nodiscard]] glm::vec3 end_in(const Affine& end_joint) const noexcept {
        return end == middle ? transform_point(end_joint, peg_end) : end_joint.translation();
    }

    /// With the target on the end. This and `apply` are not for a peg.
    [[nodiscard]] TwoBoneProblem problem(const PoseEditor& pose) const noexcept;

    /// The end joint turns with the lower bone.
    void apply(const PoseEditor& pose, const TwoBoneProblem& problem, const TwoBoneAnswer& answer) const noexcept;
};

}  // namespace sinew
