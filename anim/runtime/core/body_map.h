#pragma once

#include <vector>

#include "sinew/skeleton.h"

namespace sinew {

/// Any joint may be `no_joint`: a toy's leg can be one rigid part, which is then both `hip` and `ankle`.
/// Twist joints may lie between the named ones. On rigs exported with their IK controls,
/// `ankle` may hang from the root and not from `knee`.
struct Leg {
    int hip = no_joint;  ///< The thigh's joint.
    int knee = no_joint;
    int ankle = no_joint;
    std::vector<int> toes;
    bool is_left = false;
    bool is_front = false;     ///< Of a quadruped.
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
    std::vector<Leg> legs;  ///< Left first; a quadruped's hind pair comes before its front pair.
    float height = 1.0f;    ///< Of the whole standing figure.
    float hip_height = 0.5f;
};

}  // namespace sinew
