#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

constexpr int no_joint = -1;

/// Flat arrays, parents first. Sorting by depth is not required, but is what plays fastest.
struct Skeleton {
    std::vector<std::string> names;
    std::vector<int> parents;     ///< `no_joint` for a root.
    std::vector<Transform> rest;  ///< Local.
    std::vector<bool> hidden;     ///< Helpers that users never see.

    /// Floats that a pose carries beside its joints: morph weights, foot contacts, curves.
    std::vector<std::string> channel_names;
    std::vector<float> rest_channels;

    [[nodiscard]] int joint_count() const noexcept { return static_cast<int>(parents.size()); }
    [[nodiscard]] int channel_count() const noexcept { return static_cast<int>(channel_names.size()); }

    int add_joint(std::string name, int parent, const Transform& local_rest, bool is_hidden = false);
    int add_channel(std::string name, float rest_value = 0.0f);

    /// By exact name; -1 if there is none.
    [[nodiscard]] int find_joint(std::string_view name) const noexcept;
    [[nodiscard]] int find_channel(std::string_view name) const noexcept;

    /// True for `ancestor` itself too.
    [[nodiscard]] bool is_under(int joint, int ancestor) const noexcept;
};

/// Local to model space, for load-time work: it allocates.
[[nodiscard]] std::vector<Affine> to_model_space(const Skeleton& skeleton, std::span<const Transform> local_pose);

/// Any joint may be `no_joint`: a toy's leg can be one rigid part, which is then both `hip` and `ankle`.
/// Twist joints may lie between the named ones. On rigs exported with their IK controls,
/// `ankle` may hang from the root and not from `knee`.
struct Leg {
    int hip = no_joint;  ///< The thigh's joint.
    int knee = no_joint;
    int ankle = no_joint;
    std::vector<int> toes;
    bool is_left = false;
    bool is_front = false;     ///< In the front half of the pairs, if there are several.
    int contact_channel = -1;  ///< The pose channel that is 1 while this foot is planted.
    glm::vec3 heel{0.0f};      ///< The back of the sole, in the ankle joint's space.
    glm::vec3 tip{0.0f};       ///< The front of the sole, likewise, with the toes at rest.
};

struct Arm {
    int clavicle = no_joint;
    int shoulder = no_joint;  ///< The upper arm's joint.
    int elbow = no_joint;
    int wrist = no_joint;
    std::vector<std::vector<int>> fingers;  ///< Thumb first; each from knuckle to tip.
    bool is_left = false;
};

/// Which joint is which part of the body. The skeleton that goes with it faces +Z and stands on y = 0.
struct BodyMap {
    int hips = no_joint;
    std::vector<int> spine;  ///< From above the hips to the chest.
    std::vector<int> neck;
    int head = no_joint;
    std::vector<Arm> arms;  ///< Left first.
    std::vector<Leg> legs;  ///< Left, then right, for each pair from the hindmost. An odd leg comes last.
    float height = 1.0f;    ///< Of the whole standing figure.
    float hip_height = 0.5f;
};

}  // namespace sinew
