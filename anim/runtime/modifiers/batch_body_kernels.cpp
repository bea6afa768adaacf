#include "modifiers/lane_kernels.h"
#include "pose/simd_targets.h"

#define SINEW_LANES batch_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modifiers/batch_body_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if HWY_TARGET == HWY_SCALAR
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// One lane makes no batch.
inline const LaneKernels* lane_table() {
    return nullptr;
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
#else
#include "modifiers/lanes/batch_bodies-inl.h"
#include "modifiers/lanes/table-inl.h"
#endif

#if HWY_ONCE
namespace sinew {
namespace {

using namespace SINEW_LANES;
HWY_EXPORT(lane_table);

}  // namespace

const LaneKernels& batch_body_kernels() noexcept {
    return *HWY_DYNAMIC_DISPATCH(lane_table)();
}

}  // namespace sinew
#endif
