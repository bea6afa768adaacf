#pragma once

#include <vector>

#include <glm/vec2.hpp>

#include "sinew/skeleton.h"

namespace sinew {

/// What a clip was found to be. Lengths are on the staged skeleton.
struct ClipFacts {
    bool is_pose = false;  ///< Nothing moves.
    bool is_gait = false;  ///< The feet take turns and carry the body along.
    bool loops = false;    ///< As authored, or because a cycle was cut from it.
    bool is_cut = false;   ///< `range` is a cycle out of a longer take.
    bool in_place = true;  ///< It has no travel of its own; a gait's speed then comes from its feet.
    float seam = 0.0f;     ///< Metres: the furthest that any joint jumps at the wrap, before the seam is closed.
    int seam_joint = no_joint;
    glm::vec2 range{0.0f};          ///< The seconds of the source that play.
    float duration = 0.0f;          ///< As played: a frame longer than `range` if the loop lacked its closing frame.
    std::vector<float> foot_downs;  ///< As in `Clip`.
    int strides = 0;
    bool starts_left = true;  ///< Which foot lands first.
    float speed = 0.0f;       ///< Mean ground speed.
    float direction = 0.0f;   ///< Of travel, in radians from the facing; positive is to the left.

    /// The rate at which to play a gait: above 1 if it is stored in slow motion, or is a run no faster than the walk.
    /// The other figures here are for a rate of 1.
    float natural_rate = 1.0f;
};

}  // namespace sinew
