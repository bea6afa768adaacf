#include "modifiers/lane_kernels.h"

#include "pose/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/lane_kernels.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/lanes/constraints-inl.h"
#include "modifiers/lanes/feet-inl.h"
#include "modifiers/lanes/lean-inl.h"
#include "modifiers/lanes/leg_warp-inl.h"
#include "modifiers/lanes/springs-inl.h"

namespace sinew::HWY_NAMESPACE {

const LaneKernels* lane_kernel_table() {
    static constexpr LaneKernels table{warp_legs,          lean_bodies,   plant_feet, observe_twists,
                                       follow_constraints, swing_springs, solve_one};
    return &table;
}

}  // namespace sinew::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew {
namespace {

HWY_EXPORT(lane_kernel_table);

}  // namespace

const LaneKernels& lane_kernels() noexcept {
    return *HWY_DYNAMIC_DISPATCH(lane_kernel_table)();
}

}  // namespace sinew
#endif
