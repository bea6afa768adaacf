#pragma once

#include <array>
#include <vector>

#include "sinew/maths.h"
#include "sinew/skeleton.h"

namespace sinew {

struct Description;

/// How far a part turns on its parent: each way from `centre`, about each of three axes.
struct PartLimit {
    glm::quat axes = no_rotation;    ///< X runs along the bone, and Z is the axis of its largest swing.
    glm::quat centre = no_rotation;  ///< The turn from rest to the middle of the range.
    glm::vec3 reach{0.0f};           ///< Radians. Y stays under a quarter turn.
};

struct SkinPoint {
    int joint = no_joint;
    glm::vec3 position{0.0f};  ///< In that joint's space.
};

/// One rigid body. Its space has the joint at the origin and, at rest, the model's axes.
struct RigidPart {
    int joint = no_joint;
    int parent = -1;  ///< An earlier part; -1 for the hips.
    bool is_leg = false;
    glm::quat rest = no_rotation;  ///< The joint's, in model space.
    glm::vec3 bone{0.0f};          ///< To the next part's joint, or to its far end.
    PartLimit limit;

    glm::vec3 centre{0.0f};  ///< Of mass.
    float mass = 0.0f;
    float inertia = 0.0f;   ///< The same about every axis, which keeps thin limbs from spinning up.
    float leverage = 0.0f;  ///< Kilogram metres of all that hangs from its joint, held out level.

    std::vector<SkinPoint> skin;  ///< The outermost points round each joint that it carries.
    glm::vec3 core_from{0.0f};    ///< A capsule inside it, which meets other parts.
    glm::vec3 core_to{0.0f};
    float core_radius = 0.0f;
};

/// The outermost points of a part's skin in one pose, which meet the ground.
struct Hull {
    std::array<glm::vec3, 26> points{};  ///< In the part's space.
    int count = 0;
};

/// A character cut into rigid parts. Immutable.
struct Anatomy {
    std::vector<RigidPart> parts;
    std::vector<int> owners;  ///< By joint: the part that carries it.
    int chest = 0;
    float mass = 0.0f;
    float size = 1.0f;  ///< The figure's height.
    float friction = 0.0f;
};

/// Throws Error if the character has no hips.
[[nodiscard]] Anatomy find_anatomy(const Description& character);

}  // namespace sinew
