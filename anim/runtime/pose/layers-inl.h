// Masked and additive blending. Highway includes this once for each instruction set, so the guard toggles.
#if defined(SINEW_POSE_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_LAYERS_INL_H
#undef SINEW_POSE_LAYERS_INL_H
#else
#define SINEW_POSE_LAYERS_INL_H
#endif

#include "pose/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

HWY_INLINE V4 mix_rotation(const V4& from, const V4& to, V amount) {
    // The side comes from `from` itself, since its share is zero at an amount of 1.
    return add_scaled(scaled(from, all(1.0f) - amount), to, hn::CopySignToAbs(amount, dot(from, to)));
}

struct Overlay {
    static HWY_INLINE V4 rotation(const V4& base, const V4& top, V share) { return mix_rotation(base, top, share); }
    static HWY_INLINE V value(V base, V top, V share) { return mix(base, top, share); }
    static HWY_INLINE V scale(V base, V top, V share) { return mix_scale(base, top, share); }
};

struct Additive {
    static HWY_INLINE V4 rotation(const V4& base, const V4& difference, V share) {
        return product(base, mix_rotation({all(0.0f), all(0.0f), all(0.0f), all(1.0f)}, difference, share));
    }
    static HWY_INLINE V value(V base, V difference, V share) { return hn::MulAdd(difference, share, base); }
    static HWY_INLINE V scale(V base, V ratio, V share) { return base * mix_scale(all(1.0f), ratio, share); }
};

template <class Mode>
void combine(Row* pose, const Row* top, const Row* mask, float amount, PoseShape shape) noexcept {
    for (int group = 0; group < shape.groups(); ++group, ++mask, pose += rows_per_group, top += rows_per_group) {
        for (int lane = 0; lane < lanes; lane += width) {
            const V share = load(mask, lane) * all(amount);
            const auto untouched = hn::Eq(share, all(0.0f));
            if (hn::AllTrue(Floats(), untouched)) continue;
            const V4 base = load4(pose + rotation_row, lane);
            const V4 turned = Mode::rotation(base, load4(top + rotation_row, lane), share);
            // A masked-out joint keeps its very bits.
            const V length = hn::IfThenElse(untouched, all(1.0f), hn::Sqrt(dot(turned, turned)));
            store(scaled(turned, all(1.0f) / length), pose + rotation_row, lane);
            for (int row = translation_row; row < scale_row; ++row) {
                store(Mode::value(load(pose + row, lane), load(top + row, lane), share), pose + row, lane);
            }
            for (int row = scale_row; row < rows_per_group; ++row) {
                store(Mode::scale(load(pose + row, lane), load(top + row, lane), share), pose + row, lane);
            }
        }
    }
    for (int row = 0; row < shape.rows() - shape.first_channel_row(); ++row) {
        for (int lane = 0; lane < lanes; lane += width) {
            const V share = load(mask + row, lane) * all(amount);
            store(Mode::value(load(pose + row, lane), load(top + row, lane), share), pose + row, lane);
        }
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
