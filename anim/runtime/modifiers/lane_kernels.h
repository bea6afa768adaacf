#pragma once

#include "modifiers/constraints.h"
#include "modifiers/feet.h"
#include "modifiers/lean.h"
#include "modifiers/leg_warp.h"
#include "modifiers/springs.h"

namespace sinew {

/// What `lanes/` gives for one instruction set. The inputs are by member.
struct LaneKernels {
    void (*warp)(const LegWarp& rig, const Bodies& bodies) noexcept;
    void (*lean)(const Lean& rig, const Bodies& bodies, const LeanInput<float>* inputs) noexcept;
    void (*feet)(const Feet& rig, const Bodies& bodies, const FeetInput<float>* inputs) noexcept;
    void (*observe_twists)(const Constraints& rig, const Bodies& bodies) noexcept;
    void (*constraints)(const Constraints& rig, const Bodies& bodies) noexcept;
    void (*springs)(const Springs& rig, const Bodies& bodies, const Springs::Parts* states) noexcept;
};

// Of the instruction set that `kernels()` has.
[[nodiscard]] const LaneKernels& one_body_kernels() noexcept;
[[nodiscard]] const LaneKernels& batch_body_kernels() noexcept;

[[nodiscard]] inline const LaneKernels& lane_kernels(const Bodies& bodies) noexcept {
    return bodies.batch_poses ? batch_body_kernels() : one_body_kernels();
}

}  // namespace sinew
