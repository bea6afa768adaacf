#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "modifiers/body_step.h"
#include "modifiers/two_bone.h"
#include "sinew/skeleton.h"

namespace sinew {

constexpr int max_feet = 8;
constexpr int sole_points = 3;  ///< Heel, ball and tip.
constexpr int ball_point = 1;

/// A foot as animated, in model space.
template <class Real>
struct FootPose {
    Vector3<Real> ankle;
    std::array<Vector3<Real>, sole_points> sole;
    std::array<Vector2<Real>, sole_points> pivots;  ///< As (x, z): what the foot rolls about over each sole point.
    Real height;                                    ///< Of the lowest sole point.
    Real contact;
};

/// Where a foot is to go, in model space.
template <class Real>
struct FootGoal {
    Vector3<Real> ankle;
    Rotation<Real> turn;
    Real floor;
};

template <class Real>
struct FootShape {
    Vector3<Real> bend_hint;  ///< In the hip's space.
    Real length;              ///< Of the leg, from the hip down to the sole.
    Vector3<Real> ankle;      ///< In the ankle joint's space; only a peg's is not 0.
    Real is_one_piece;
    Vector3<Real> standing;  ///< The ankle at rest, in model space.
    Real index;
    Vector3<Real> heel;  ///< In the ankle joint's space.
    Vector3<Real> ball;  ///< These three in the ball joint's.
    Vector3<Real> tip;
    Vector3<Real> ball_pivot;
};

/// Feet side by side, ready to load into SIMD lanes.
struct FootLanes {
    static constexpr int count = 4;
    using Indices = std::array<int, count>;

    alignas(16) std::array<std::array<float, count>, sizeof(FootShape<float>) / sizeof(float)> shape;
    Indices foot, hip, knee, ankle, ball_joint;
};

/// A leg, with its sole.
struct Foot {
    std::string name;
    // A peg has no joint at its end, so `ankle` repeats `knee`; and if it is in one piece, `hip` does too.
    int hip = no_joint;
    int knee = no_joint;
    int ankle = no_joint;
    int ball_joint = no_joint;  ///< The first toe joint, or else the ankle.
    int contact_channel = -1;
    bool is_front = false;
    float limb_length = 0.0f;  ///< From the hip to the ankle, along the bones.
    FootShape<float> shape{};
    // The joints that each part carries.
    std::vector<int> upper_joints;
    std::vector<int> lower_joints;
    std::vector<int> foot_joints;
    FootLanes with_next{};  ///< Spare lanes repeat the last foot.
};

/// Leaves out a leg whose joints do not hang from each other, or that hangs from another. `rest` is in model space.
[[nodiscard]] std::vector<Foot> make_feet(const BodyMap& body, const Subtrees& subtrees, std::span<const Affine> rest);

}  // namespace sinew
