// A modifier is written once, for either of two layouts, and does the same arithmetic in both. Whoever includes this
// has first included `OneBody` or `BatchBodies`, as `BodyLanes`. There `legs` is the first of the feet that go
// together. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_TABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_TABLE_INL_H
#undef SINEW_MODIFIERS_LANES_TABLE_INL_H
#else
#define SINEW_MODIFIERS_LANES_TABLE_INL_H
#endif

#include "modifiers/lane_kernels.h"
#include "modifiers/lanes/constraints-inl.h"
#include "modifiers/lanes/feet-inl.h"
#include "modifiers/lanes/lean-inl.h"
#include "modifiers/lanes/leg_warp-inl.h"
#include "modifiers/lanes/springs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

inline const LaneKernels* lane_table() {
    static constexpr LaneKernels table{warp_legs,      lean_bodies,        plant_feet,
                                       observe_twists, follow_constraints, swing_springs};
    return &table;
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
