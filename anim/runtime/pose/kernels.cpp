#include "pose/kernels.h"

#include <algorithm>
#include <utility>

#include "pose/simd_targets.h"

#define SINEW_LANES row_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "pose/difference-inl.h"
#include "pose/layers-inl.h"
#include "pose/matrices-inl.h"

namespace sinew::SINEW_LANES::HWY_NAMESPACE {

const Kernels* kernel_table() {
    static constexpr Kernels table{blend,
                                   blend_to_matrices,
                                   combine<Overlay>,
                                   combine<Additive>,
                                   hierarchy,
                                   palette,
                                   move,
                                   hierarchy_and_palette,
                                   blend_for_batch,
                                   stream,
                                   subtract_poses,
                                   sum_differences,
                                   apply_difference};
    return &table;
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew {
namespace {

using namespace SINEW_LANES;
HWY_EXPORT(kernel_table);

const std::vector<std::int64_t>& runnable_targets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

SkinnedJoints::SkinnedJoints(std::span<const JointLink> links, std::span<const SkinSlot> skin, int joint_count) {
    constexpr std::int32_t stride = sizeof(Affine);
    std::vector<Joint*> without_slot(joint_count);
    joints.reserve(links.size());
    for (const auto& [joint, parent, local] : links)
        without_slot[joint] = &joints.emplace_back(Joint{{}, local, joint * stride, parent * stride});
    std::vector<bool> carries(joint_count);
    for (int index = 0; index < std::ssize(skin); ++index) {
        const SkinSlot& slot = skin[index];
        carries[slot.joint] = true;
        if (Joint* joint = std::exchange(without_slot[slot.joint], nullptr)) {
            joint->joint_from_bind = slot.joint_from_bind;
            joint->slot_offset = index * stride;
        } else {
            other_slots.emplace_back(index, slot);
        }
    }
    for (auto link = links.rbegin(); link != links.rend(); ++link) {
        if (carries[link->joint] && link->parent >= 0) carries[link->parent] = true;
    }
    std::ranges::copy_if(links, std::back_inserter(carriers),
                         [&](const JointLink& link) { return carries[link.joint]; });
}

void finish_streaming() noexcept {
    hwy::FlushStream();
}

const Kernels& kernels() noexcept {
    return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}

std::vector<std::string> simd_targets() {
    std::vector<std::string> names;
    for (const std::int64_t target : runnable_targets()) names.emplace_back(hwy::TargetName(target));
    return names;
}

void use_simd_target(std::size_t index) {
    hwy::SetSupportedTargetsForTest(runnable_targets().at(index));
}

}  // namespace sinew
#endif
