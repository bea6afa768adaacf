#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sinew/spec.h"

// Offsets, axes and directions here are along the standing character's own axes (+X left, +Y up, +Z forward) with
// its skeleton at rest, so they mean the same whatever axes and scale a rig gives its joints. Angles are degrees.
namespace sinew {

struct FeetSpec {
    float release = 0.2f;
    float most_drift = 0.4f;
    float most_twist = 45.0f;
    bool settle = true;
    bool follow_ground = true;
    float most_tilt = 35.0f;
    Origin origin;

    bool operator==(const FeetSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("release", &FeetSpec::release, "Seconds in which a lifted foot returns to its animation.");
        visit("most_drift", &FeetSpec::most_drift, "How far a foot is held from its animation, in leg lengths.");
        visit("most_twist", &FeetSpec::most_twist, "How far the body turns over a held foot, in degrees.");
        visit("settle", &FeetSpec::settle, "Takes a small step to tidy a foot left out of place while standing.");
        visit("follow_ground", &FeetSpec::follow_ground, "Fits the feet and the pelvis to the host's ground.");
        visit("most_tilt", &FeetSpec::most_tilt, "The steepest slope that a sole lies flat on, in degrees.");
    }
};

struct JointLimitSpec {
    std::string joint;
    std::optional<glm::vec3> hinge;
    glm::vec2 range{-180.0f, 180.0f};
    float swing = 180.0f;
    Origin origin;

    bool operator==(const JointLimitSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("joint", &JointLimitSpec::joint, "The joint to limit.");
        visit("hinge", &JointLimitSpec::hinge, "The one axis it turns about. With none it is a ball joint.");
        visit("range", &JointLimitSpec::range, "Degrees from rest about the hinge, or about a ball joint's bone.");
        visit("swing", &JointLimitSpec::swing, "Degrees that a ball joint's bone may lean from rest.");
    }
};

enum class GoalKind { two_bone, chain, look_at };
constexpr auto enum_names(GoalKind) {
    return std::array{"two_bone", "chain", "look_at"};
}

/// One IK goal of any kind; it ignores the fields of other kinds.
struct GoalSpec {
    std::string name;
    GoalKind kind = GoalKind::two_bone;
    std::vector<std::string> joints;
    glm::vec3 target{0.0f, 1.0f, 1.0f};
    float weight = 0.0f;
    std::string weight_parameter;
    std::string weight_channel;

    std::optional<glm::vec3> pole;
    float softness = 0.03f;

    std::vector<JointLimitSpec> limits;
    int iterations = 24;

    glm::vec2 most_turn{100.0f, 55.0f};
    Origin origin;

    bool operator==(const GoalSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &GoalSpec::name, "How the host refers to it. hand_left, hand_right and look replace defaults.");
        visit("type", &GoalSpec::kind, "The solver.");
        visit("joints", &GoalSpec::joints, "From the top down, ending at the joint that reaches or looks.");
        visit("target", &GoalSpec::target, "A point that moves with the character, until the host sets another.");
        visit("weight", &GoalSpec::weight, "From 0 to 1, until the host sets another.");
        visit("weight_parameter", &GoalSpec::weight_parameter, "A parameter that multiplies the weight.");
        visit("weight_channel", &GoalSpec::weight_channel, "An animated channel that multiplies the weight.");
        visit("pole", &GoalSpec::pole, "The way a two-bone limb's middle joint points. By default, as animated.");
        visit("softness", &GoalSpec::softness, "The share of a two-bone limb's length over which it eases straight.");
        visit("limits", &GoalSpec::limits, "Limits on a chain's joints.");
        visit("iterations", &GoalSpec::iterations, "Passes over a chain.");
        visit("most_turn", &GoalSpec::most_turn, "How far a look-at turns sideways, and up or down, in degrees.");
    }
};

struct AttachPointSpec {
    std::string name;
    std::string joint;
    glm::vec3 offset{0.0f};
    glm::vec3 rotation{0.0f};
    Origin origin;

    bool operator==(const AttachPointSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &AttachPointSpec::name, "Its name. hand_left, hand_right, head and back replace defaults.");
        visit("joint", &AttachPointSpec::joint, "The joint that carries it.");
        visit("offset", &AttachPointSpec::offset, "Metres left, up and forward of the joint, in the rest pose.");
        visit("rotation", &AttachPointSpec::rotation, "Degrees about X, then Y, then Z, in the rest pose.");
    }
};

struct RagdollSpec {
    std::optional<float> mass;
    float friction = 0.8f;
    float flexibility = 1.0f;
    float recovery = 0.6f;
    std::vector<JointLimitSpec> limits;
    Origin origin;

    bool operator==(const RagdollSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("mass", &RagdollSpec::mass, "Kilograms. By default, from the body's size.");
        visit("friction", &RagdollSpec::friction, "Against the ground.");
        visit("flexibility", &RagdollSpec::flexibility, "Multiplies the joints' default ranges.");
        visit("recovery", &RagdollSpec::recovery, "Seconds to blend from where it lies back into animation.");
        visit("limits", &RagdollSpec::limits, "Limits in place of those worked out from the body map.");
    }
};

struct LeanSpec {
    float amount = 1.0f;
    float most_tilt = 38.0f;
    float lead = 1.0f;
    Origin origin;

    bool operator==(const LeanSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("amount", &LeanSpec::amount, "The share of the tilt that would balance a turn, a start or a stop.");
        visit("most_tilt", &LeanSpec::most_tilt, "Degrees to the side; half as many forwards or back.");
        visit("lead", &LeanSpec::lead, "Scales how far the head and chest lead a turn, or a quadruped's spine bends.");
    }
};

enum class ConstraintKind { twist, roll, rotation, aim };
constexpr auto enum_names(ConstraintKind) {
    return std::array{"twist", "roll", "rotation", "aim"};
}

struct ConstraintSpec {
    std::string joint;
    ConstraintKind kind = ConstraintKind::twist;
    std::string source;
    glm::vec3 axis{1.0f, 0.0f, 0.0f};
    float weight = 1.0f;
    Origin origin;

    bool operator==(const ConstraintSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("joint", &ConstraintSpec::joint, "The joint that is turned.");
        visit("type", &ConstraintSpec::kind,
              "roll takes the source's turn about the axis, rotation takes all of it, and aim points the axis at the "
              "source. twist is a roll that keeps what a clip animates.");
        visit("source", &ConstraintSpec::source, "The joint that it follows.");
        visit("axis", &ConstraintSpec::axis, "In the rest pose.");
        visit("weight", &ConstraintSpec::weight, "From -1 to 1. A negative one undoes a limb's own twist.");
    }
};

enum class ColliderShape { capsule, plane };
constexpr auto enum_names(ColliderShape) {
    return std::array{"capsule", "plane"};
}

struct ColliderSpec {
    std::string name;
    std::string joint;
    ColliderShape shape = ColliderShape::capsule;
    glm::vec3 offset{0.0f};
    glm::vec3 axis{0.0f};
    float radius = 0.0f;
    bool inside = false;
    Origin origin;

    bool operator==(const ColliderSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &ColliderSpec::name, "How chains refer to it.");
        visit("joint", &ColliderSpec::joint, "The joint that carries it. With none, it moves with the character.");
        visit("shape", &ColliderSpec::shape, "A capsule with no axis is a sphere.");
        visit("offset", &ColliderSpec::offset, "Metres left, up and forward of the joint, in the rest pose.");
        visit("axis", &ColliderSpec::axis, "From there to a capsule's other end; or the way that a plane faces.");
        visit("radius", &ColliderSpec::radius, "A capsule's.");
        visit("inside", &ColliderSpec::inside, "Keeps chains within the capsule.");
    }
};

/// Its forces are VRM's: each is the speed, in metres a second, that it adds in a sixtieth of a second.
struct ChainSpec {
    std::vector<std::string> joints;
    std::optional<glm::vec3> tip;
    float stiffness = 1.0f;
    glm::vec3 gravity{0.0f};
    float drag = 0.0f;
    float damping = 0.0f;
    float most_bend = 180.0f;
    float radius = 0.0f;
    std::vector<std::string> colliders;
    bool whole_bones = false;
    std::string centre;
    bool always = false;
    Origin origin;

    bool operator==(const ChainSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("joints", &ChainSpec::joints, "From the top down. Each swings to point at the next.");
        visit("tip", &ChainSpec::tip, "Metres from the last joint to where it points. With none, it does not swing.");
        visit("stiffness", &ChainSpec::stiffness, "The push back towards the animated pose.");
        visit("gravity", &ChainSpec::gravity, "A steady push; [0, -0.16, 0] is the Earth's.");
        visit("drag", &ChainSpec::drag,
              "The share of its speed through the air that it loses in a sixtieth of a second.");
        visit("damping", &ChainSpec::damping, "The same, of its speed against the joint above.");
        visit("most_bend", &ChainSpec::most_bend,
              "Degrees of bend, at each joint below the first, past which it stiffens.");
        visit("radius", &ChainSpec::radius, "Metres that it keeps from colliders.");
        visit("colliders", &ChainSpec::colliders, "Those that it meets.");
        visit("whole_bones", &ChainSpec::whole_bones, "Collides along each bone, and not only at its end.");
        visit("centre", &ChainSpec::centre, "A joint whose motion does not swing it.");
        visit("always", &ChainSpec::always, "Swings even under a clip that animates it.");
    }
};

struct SpringsSpec {
    std::vector<ChainSpec> chains;
    std::vector<ColliderSpec> colliders;
    Origin origin;

    bool operator==(const SpringsSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("chains", &SpringsSpec::chains, "Hair, tails, ears and cloth.");
        visit("colliders", &SpringsSpec::colliders, "What they keep out of.");
    }
};

/// What is done to the blended pose before it is skinned.
struct PostSpec {
    bool lock_feet = true;
    FeetSpec feet;
    std::vector<GoalSpec> goals;
    std::vector<AttachPointSpec> attach_points;
    RagdollSpec ragdoll;
    // Set-up fills in those of these that are empty. In a `Description`, an empty one is off.
    std::optional<LeanSpec> lean;
    std::optional<std::vector<ConstraintSpec>> constraints;
    std::optional<SpringsSpec> springs;
    Origin origin;

    bool operator==(const PostSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("lean", &PostSpec::lean, "Tilts a walking or running body into turns, starts and stops.");
        visit("lock_feet", &PostSpec::lock_feet, "Holds a planted foot where it landed.");
        visit("feet", &PostSpec::feet, "How feet are held, released and fitted to the ground.");
        visit("goals", &PostSpec::goals, "IK goals, solved after the feet, from the trunk outwards.");
        visit("constraints", &PostSpec::constraints, "Joints that follow others, such as twist joints, in order.");
        visit("springs", &PostSpec::springs, "What swings.");
        visit("attach_points", &PostSpec::attach_points, "Places for props and other characters.");
        visit("ragdoll", &PostSpec::ragdoll, "The ragdoll's settings.");
    }
};

}  // namespace sinew
