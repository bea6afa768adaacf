#include "modifiers/lane_kernels.h"
#include "pose/simd_targets.h"

#define SINEW_LANES leg_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/one_body_kernels.cpp"
#include <hwy/foreach_target.h>

#include "modifiers/lanes/one_body-inl.h"
#include "modifiers/lanes/table-inl.h"

#if HWY_ONCE
namespace sinew {
namespace {

using namespace SINEW_LANES;
HWY_EXPORT(lane_table);
HWY_EXPORT(solve_one);

}  // namespace

const LaneKernels& one_body_kernels() noexcept {
    return *HWY_DYNAMIC_DISPATCH(lane_table)();
}

TwoBoneAnswer solve_two_bone(const TwoBoneProblem& problem) noexcept {
    return HWY_DYNAMIC_DISPATCH(solve_one)(problem);
}

}  // namespace sinew
#endif
