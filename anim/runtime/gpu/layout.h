#pragma once

#include <cstdint>

// What the rig, the plans and the shader agree on.
//
// The rig is an array of vec4, with whole numbers held as floats:
//   a header     the counts of joints and slots, and where the masks and the clips start
//   each joint   its parent
//   each slot    the three rows of its inverse bind matrix, then its joint
//   each mask    a weight for each joint
//   each clip    where its keys start
//   keys         for each frame and joint: rotation; translation, with the `StepBits` of what holds; scale
//
// A plan is a program for a stack of poses, which ends at the first code of 0.
namespace sinew::gpu {

enum class Action : std::uint32_t {
    blend,    ///< Averages the top `index` poses, starting from the one at `value`.
    clip,     ///< Pushes clip `index` at frame `value`.
    overlay,  ///< Lays the top pose over the next, by mask `index` times `value`.
    add,
};

// A step's code, from its low bits up: action, index, and the weight of its pose in the blend that takes it.
constexpr int index_shift = 2;
constexpr int weight_shift = 14;
constexpr std::uint32_t max_index = 4095;
constexpr std::uint32_t full_weight = 262143;

// The first two clips have one frame each.
constexpr int rest_clip = 0;
constexpr int neutral_clip = 1;

}  // namespace sinew::gpu
