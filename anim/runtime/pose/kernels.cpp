#include "pose/kernels.h"

#include "pose/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "pose/batch-inl.h"
#include "pose/difference-inl.h"
#include "pose/layers-inl.h"

namespace sinew::HWY_NAMESPACE {

const Kernels* kernel_table() {
    static constexpr Kernels table{
        blend,          blend_to_matrices,     combine<Overlay>, combine<Additive>, hierarchy,      palette,
        move,           hierarchy_and_palette, blend_for_batch,  batch_hierarchy,   batch_palettes, stream,
        subtract_poses, sum_differences,       apply_difference};
    return &table;
}

}  // namespace sinew::HWY_NAMESPACE

#if HWY_ONCE
namespace sinew {
namespace {

HWY_EXPORT(kernel_table);

const std::vector<std::int64_t>& runnable_targets() {
    static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

SkinnedJoints::SkinnedJoints(std::span<const int> parents, std::span<const SkinSlot> skin) {
    constexpr std::ptrdiff_t stride = sizeof(Affine);
    for (const int parent : parents) joints.push_back({.parent_offset = parent * stride});
    for (std::size_t slot = 0; slot < skin.size(); ++slot) {
        Joint& joint = joints[skin[slot].joint];
        if (joint.slot_offset >= 0) {
            other_slots.emplace_back(slot, skin[slot]);
        } else {
            joint = {skin[slot].joint_from_bind, joint.parent_offset, static_cast<std::ptrdiff_t>(slot) * stride};
        }
    }
    std::vector<bool> carries(parents.size());
    for (const SkinSlot& slot : skin) {
        for (int joint = slot.joint; joint >= 0 && !carries[joint]; joint = parents[joint]) carries[joint] = true;
    }
    for (int joint = 0; joint < std::ssize(parents); ++joint) {
        if (carries[joint]) carriers.push_back({joint, parents[joint]});
    }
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
