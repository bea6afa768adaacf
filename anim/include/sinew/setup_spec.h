#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sinew/spec.h"

// What a user can tell automatic set-up. Whatever is left empty is detected.
namespace sinew {

struct LegSpec {
    std::string hip;
    std::string knee;
    std::string ankle;
    std::vector<std::string> toes;
    Origin origin;

    bool operator==(const LegSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("hip", &LegSpec::hip, "The thigh's joint.");
        visit("knee", &LegSpec::knee, "The shin's joint, if the leg bends.");
        visit("ankle", &LegSpec::ankle, "The foot's joint.");
        visit("toes", &LegSpec::toes, "The joints beyond the ankle.");
    }
};

struct ArmSpec {
    std::string clavicle;
    std::string shoulder;
    std::string elbow;
    std::string wrist;
    Origin origin;

    bool operator==(const ArmSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("clavicle", &ArmSpec::clavicle, "The collar bone's joint, if there is one.");
        visit("shoulder", &ArmSpec::shoulder, "The upper arm's joint.");
        visit("elbow", &ArmSpec::elbow, "The forearm's joint.");
        visit("wrist", &ArmSpec::wrist, "The hand's joint.");
    }
};

enum class TranslationMode { automatic, clip, model };
constexpr auto enum_names(TranslationMode) {
    return std::array{"auto", "clip", "model"};
}

struct JointSpec {
    std::string name;
    TranslationMode translation = TranslationMode::automatic;
    glm::vec3 retarget_turn{0.0f};
    Origin origin;

    bool operator==(const JointSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &JointSpec::name, "A joint of the model.");
        visit("translation", &JointSpec::translation,
              "Whether its offset from its parent is the clip's or the model's.");
        visit("retarget_turn", &JointSpec::retarget_turn,
              "Degrees about the character's X, Y and Z by which it turns in the T-pose that retargeting starts from.");
    }
};

enum class BodyKind { automatic, humanoid, creature, legless };
constexpr auto enum_names(BodyKind) {
    return std::array{"auto", "humanoid", "creature", "legless"};
}

struct BodySpec {
    std::string hips;
    std::vector<std::string> spine;
    std::vector<std::string> neck;
    std::string head;
    std::vector<ArmSpec> arms;
    std::vector<LegSpec> legs;
    std::optional<float> scale;
    std::optional<float> facing;
    BodyKind kind = BodyKind::automatic;
    std::vector<JointSpec> joints;
    float arm_spacing = 0.0f;
    Origin origin;

    bool operator==(const BodySpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("hips", &BodySpec::hips, "The joint that carries the legs and the spine.");
        visit("spine", &BodySpec::spine, "From above the hips to the chest.");
        visit("neck", &BodySpec::neck, "From above the chest to below the head.");
        visit("head", &BodySpec::head, "The head's joint.");
        visit("arms", &BodySpec::arms, "Left, then right.");
        visit("legs", &BodySpec::legs, "Left, then right, for each pair from the hindmost. An odd leg comes last.");
        visit("scale", &BodySpec::scale, "Multiplies the size; 1 keeps even an absurd one.");
        visit("facing", &BodySpec::facing, "The way the model faces in its file, in degrees from +Z towards +X.");
        visit("kind", &BodySpec::kind, "Only a humanoid borrows clips, and a legless body has no feet to plant.");
        visit("joints", &BodySpec::joints, "Settings of single joints.");
        visit("arm_spacing", &BodySpec::arm_spacing, "Degrees by which retargeted clips hold the arms from the body.");
    }
};

/// One line of the retarget map. It applies to every other skeleton that has a joint called `source`.
struct JointPairSpec {
    std::string target;
    std::string source;
    Origin origin;

    bool operator==(const JointPairSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("target", &JointPairSpec::target, "A joint of the model.");
        visit("source", &JointPairSpec::source, "The clip's joint that drives it; empty to leave it at rest.");
    }
};

enum class RootMotion { automatic, steady, full, in_place, keep };
constexpr auto enum_names(RootMotion) {
    return std::array{"auto", "steady", "full", "in_place", "keep"};
}

/// The part of a clip's settings that set-up would otherwise detect.
struct MotionSpec {
    std::optional<bool> loop;
    std::optional<glm::vec2> range;
    std::optional<std::vector<float>> foot_downs;
    RootMotion root_motion = RootMotion::automatic;
    std::optional<bool> vertical;
    std::optional<float> speed;
    Origin origin;

    bool operator==(const MotionSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("loop", &MotionSpec::loop, "Whether it repeats. A loop's seam is closed.");
        visit("range", &MotionSpec::range, "The seconds of the source to keep.");
        visit("foot_downs", &MotionSpec::foot_downs, "Seconds into the range: left, right, left...");
        visit("root_motion", &MotionSpec::root_motion,
              "steady moves the character in a straight line, full follows the path and its turns, in_place "
              "drops the travel, and keep leaves it in the pose.");
        visit("vertical", &MotionSpec::vertical, "Makes the rise and fall root motion too, as for a climb.");
        visit("speed", &MotionSpec::speed, "Ground speed in metres a second, in place of the measured one.");
    }
};

}  // namespace sinew
