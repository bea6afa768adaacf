// Keeps spring bones out of colliders. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_COLLIDERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_COLLIDERS_INL_H
#undef SINEW_MODIFIERS_LANES_COLLIDERS_INL_H
#else
#define SINEW_MODIFIERS_LANES_COLLIDERS_INL_H
#endif

#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"
#include "modifiers/springs.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// A bone that swings about its head.
struct SwingingBone {
    Vec3 head;
    Real length;
    Vec3 way;  ///< Of unit length.

    [[nodiscard]] HWY_INLINE Vec3 at(Real share) const { return head + way * (length * share); }
};

/// Its rows are the axes of the inverse transpose, times the determinant.
HWY_INLINE Mat3 cofactors(const Frame& frame) {
    return {cross(frame.y.axes, frame.z.axes), cross(frame.z.axes, frame.x.axes), cross(frame.x.axes, frame.y.axes)};
}

/// With no `per_axis_squared`.
HWY_INLINE SolidPlace<Real> place_of(const BodyLanes& bodies, const Springs::Solid& solid) {
    const Vec3 start = broadcast<Vec3>(solid.shape.start);
    const Vec3 axis = broadcast<Vec3>(solid.shape.axis);
    if (solid.joint == no_joint) return {start, axis, 0.0f};
    const Frame joint = bodies.joint(solid.joint);
    if (!solid.shape.is_plane) return {transform_point(joint, start), transform_vector(joint, axis), 0.0f};
    const Mat3 rows = cofactors(joint);
    const Vec3 normal =
        Vec3{dot(rows.x, axis), dot(rows.y, axis), dot(rows.z, axis)} * copysign(1.0f, dot(rows.x, joint.x.axes));
    return {transform_point(joint, start), normal * (1.0f / max(length(normal), 1e-30f)), 0.0f};
}

/// To `point`, from the nearest point of a capsule's core.
HWY_INLINE Vec3 from_core(const SolidPlace<Real>& capsule, const Vec3& point) {
    const Vec3 offset = point - capsule.start;
    return offset - capsule.axis * clamp(dot(offset, capsule.axis) * capsule.per_axis_squared, 0.0f, 1.0f);
}

/// Swings the bone until it is `margin` from the solid, on the allowed side.
HWY_INLINE void keep_clear(SwingingBone& bone, const Collider& kind, const SolidPlace<Real>& solid, float margin,
                           bool is_whole) {
    const auto push = [&](Flags touches, const Vec3& by) HWY_ATTR {
        bone.way = select(touches, unit_or(bone.way * bone.length + by, bone.way), bone.way);
    };
    if (kind.is_plane) {
        const Real depth = margin - dot(bone.at(1.0f) - solid.start, solid.axis);
        if (const Flags touches = depth > 0.0f; any(touches)) push(touches, solid.axis * depth);
        return;
    }
    const float radius = kind.keeps_inside ? kind.radius - margin : kind.radius + margin;
    Real along = 1.0f;
    if (is_whole && !kind.keeps_inside) {
        // Most are nowhere near any part of the bone that counts.
        const Vec3 middle = from_core(solid, bone.at(0.5f * (1.0f + nearest_to_head)));
        const Real reach = radius + bone.length * (0.51f * (1.0f - nearest_to_head));
        if (!any(dot(middle, middle) < reach * reach)) return;
        const Real per_length = 1.0f / max(bone.length, 1e-10f);
        for (int round = 0; round < 2; ++round)
            along = clamp(along - dot(from_core(solid, bone.at(along)), bone.way) * per_length, 0.0f, 1.0f);
        along = max(along, nearest_to_head);
    }
    const Vec3 offset = from_core(solid, bone.at(along));
    const Real limit = radius * std::abs(radius);
    const Flags touches = kind.keeps_inside ? dot(offset, offset) > limit : dot(offset, offset) < limit;
    if (any(touches)) push(touches, unit_or(offset, {0.0f, 0.0f, 1.0f}) * ((radius - length(offset)) / along));
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
