#include "anim/physics/anatomy.h"

#include <glm/mat3x3.hpp>

#include "anim/physics/collision_shapes.h"
#include "modifiers/joint_limit.h"
#include "modifiers/two_bone.h"
#include "sinew/description.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float max_side_swing = 1.4f;  ///< Radians. Bullet's angles have a pole at a quarter turn.

glm::quat axes_of(const glm::vec3& bone, const glm::vec3& swing_axis) {
    const glm::vec3 x = unit_or(bone, up_axis);
    const glm::vec3 z = unit_across(swing_axis, x);
    return glm::quat_cast(glm::mat3(x, glm::cross(z, x), z));
}

class AnatomyBuilder {
public:
    explicit AnatomyBuilder(const Description& character)
        : character_(character),
          skeleton_(character.skeleton),
          body_(character.body),
          rest_(to_model_space(skeleton_, skeleton_.rest)) {}

    Anatomy build() {
        anatomy_ = {.size = body_.height, .friction = character_.post.ragdoll.friction};
        add_trunk();
        for (const Leg& leg : body_.legs) add_leg(leg);
        for (const Arm& arm : body_.arms) add_arm(arm);
        for (RigidPart& part : anatomy_.parts) part.limit.reach *= character_.post.ragdoll.flexibility;
        for (const JointLimitSpec& limit : character_.post.ragdoll.limits) override_limit(limit);
        for (RigidPart& part : anatomy_.parts) {
            part.limit.reach = glm::min(part.limit.reach, glm::vec3(0.95f * pi, max_side_swing, 0.95f * pi));
        }
        for (int joint = 0; joint < skeleton_.joint_count(); ++joint) anatomy_.owners.push_back(owner_of(joint, 0));
        add_collision_shapes(anatomy_, character_, rest_);
        return std::move(anatomy_);
    }

private:
    [[nodiscard]] glm::vec3 at(int joint) const { return rest_[joint].translation(); }

    [[nodiscard]] int part_at(int joint) const {
        const auto found = std::ranges::find(anatomy_.parts, joint, &RigidPart::joint);
        return found == anatomy_.parts.end() ? -1 : static_cast<int>(found - anatomy_.parts.begin());
    }

    [[nodiscard]] int owner_of(int joint, int otherwise) const {
        for (; joint != no_joint; joint = skeleton_.parents[joint]) {
            if (const int part = part_at(joint); part >= 0) return part;
        }
        return otherwise;
    }

    /// `reach` is degrees of twist, of side swing, and of swing about `swing_axis`, either way from `middle`.
    /// Gives `parent` again for a joint that is missing, or that is a part already.
    int add(int joint, int parent, const glm::vec3& end, const glm::vec3& reach,
            const glm::vec3& swing_axis = left_axis, const glm::vec3& middle = glm::vec3(0.0f)) {
        if (joint == no_joint || part_at(joint) >= 0) return parent;
        const glm::vec3 bone = end - at(joint);
        anatomy_.parts.push_back(
            {.joint = joint,
             .parent = parent,
             .rest = decompose(rest_[joint]).rotation,
             .bone = bone,
             .limit = {axes_of(bone, swing_axis), rotation_between(bone, middle), glm::radians(reach)}});
        return static_cast<int>(anatomy_.parts.size()) - 1;
    }

    /// A knee or an elbow: from straight to `most` degrees, whatever its bend at rest.
    int add_hinge(const TwoBoneLimb& limb, int parent, float most, float twist) {
        const glm::vec3 upper = at(limb.middle) - at(limb.root);
        const glm::vec3 lower = at(limb.end) - at(limb.middle);
        const glm::vec3 axis =
            unit_or(glm::cross(transform_vector(rest_[limb.root], limb.bend_hint), upper), left_axis);
        const float bend = std::atan2(glm::dot(glm::cross(upper, lower), axis), glm::dot(upper, lower));
        const glm::vec3 middle = glm::angleAxis(glm::radians(0.5f * most) - bend, axis) * lower;
        return add(limb.middle, parent, at(limb.end), {twist, 3.0f, 0.5f * most}, axis, middle);
    }

    void add_trunk() {
        // Some rigs hang the thighs from the first spine joint, which is then part of the pelvis.
        std::vector<int> spine;
        for (const int joint : body_.spine) {
            const auto hangs = [&](const Leg& leg) {
                return !leg.is_front && leg.hip != no_joint && skeleton_.is_under(leg.hip, joint);
            };
            if (std::ranges::none_of(body_.legs, hangs)) spine.push_back(joint);
        }
        if (spine.size() > 2) spine = {spine.front(), spine[(spine.size() + 1) / 2]};
        const int neck = body_.neck.empty() ? body_.head : body_.neck.back();
        const int last = spine.empty() ? body_.hips : spine.back();
        const glm::vec3 top = neck != no_joint ? at(neck) : at(last) + 0.15f * body_.height * up_axis;

        int part = add(body_.hips, -1, spine.empty() ? top : at(spine.front()), glm::vec3(0.0f));
        for (std::size_t index = 0; index < spine.size(); ++index) {
            part =
                add(spine[index], part, index + 1 < spine.size() ? at(spine[index + 1]) : top, {20.0f, 15.0f, 22.0f});
        }
        anatomy_.chest = part;
        if (body_.head == no_joint) return;
        const bool neck_has_arms = std::ranges::any_of(body_.arms, [&](const Arm& arm) {
            return arm.shoulder != no_joint && skeleton_.is_under(arm.shoulder, neck);
        });
        const glm::vec3 onwards = unit_or(at(body_.head) - at(body_.hips), up_axis);
        add(neck_has_arms ? body_.head : neck, part, at(body_.head) + 0.1f * body_.height * onwards,
            {55.0f, 28.0f, 38.0f});
    }

    void add_leg(const Leg& leg) {
        if (leg.hip == no_joint || leg.ankle == no_joint) return;
        const std::size_t first = anatomy_.parts.size();
        const bool bends = leg.knee != no_joint && leg.knee != leg.hip && leg.knee != leg.ankle;
        const glm::vec3 tip = transform_point(rest_[leg.ankle], leg.tip);
        const glm::vec3 hangs(leg.is_left ? 0.2f : -0.2f, -1.0f, body_.legs.size() > 2 ? 0.0f : 0.7f);
        int part = owner_of(leg.hip, leg.is_front ? anatomy_.chest : 0);
        part = add(leg.hip, part, bends ? at(leg.knee) : tip, {30.0f, 28.0f, 58.0f}, left_axis, hangs);
        if (bends) {
            const TwoBoneLimb limb(leg.hip, leg.knee, leg.ankle, rest_, leg.is_front ? -forward_axis : forward_axis);
            part = add_hinge(limb, part, 130.0f, 5.0f);
        }
        add(leg.ankle, part, tip, {15.0f, 15.0f, 30.0f});
        for (std::size_t index = first; index < anatomy_.parts.size(); ++index) anatomy_.parts[index].is_leg = true;
    }

    void add_arm(const Arm& arm) {
        if (arm.shoulder == no_joint) return;
        const bool bends = arm.elbow != no_joint && arm.wrist != no_joint && arm.elbow != arm.shoulder;
        const glm::vec3 held_out(arm.is_left ? 0.8f : -0.8f, -0.45f, 0.35f);
        const glm::vec3 end = bends ? at(arm.elbow) : at(arm.shoulder) + 0.25f * body_.height * held_out;
        int part = add(arm.shoulder, owner_of(arm.shoulder, anatomy_.chest), end, {60.0f, 65.0f, 75.0f}, forward_axis,
                       held_out);
        if (!bends) return;
        part = add_hinge(TwoBoneLimb(arm.shoulder, arm.elbow, arm.wrist, rest_, -forward_axis), part, 135.0f, 40.0f);
        add(arm.wrist, part, glm::mix(at(arm.elbow), at(arm.wrist), 1.6f), {25.0f, 25.0f, 40.0f}, forward_axis);
    }

    void override_limit(const JointLimitSpec& spec) {
        const int index = part_at(skeleton_.find_joint(spec.joint));
        if (index <= 0) {
            std::string known;
            for (const RigidPart& part : std::span(anatomy_.parts).subspan(1))
                known += " \"" + skeleton_.names[part.joint] + '"';
            throw SpecError(spec.origin, "ragdoll: it does not bend at \"" + spec.joint + "\", only at" + known);
        }
        RigidPart& part = anatomy_.parts[index];
        const JointLimit limit = compile_limit(spec, part.bone);
        const float reach = 0.5f * (limit.most - limit.least);
        part.limit.centre = glm::angleAxis(limit.least + reach, limit.axis);
        part.limit.reach = limit.is_hinge() ? glm::vec3(0.0f, 0.0f, reach) : glm::vec3(reach, limit.swing, limit.swing);
        if (limit.is_hinge()) part.limit.axes = axes_of(unit_across(part.bone, limit.axis), limit.axis);
    }

    const Description& character_;
    const Skeleton& skeleton_;
    const BodyMap& body_;
    std::vector<Affine> rest_;
    Anatomy anatomy_;
};

}  // namespace

Anatomy find_anatomy(const Description& character) {
    if (character.body.hips == no_joint) throw Error("a ragdoll needs a body with hips, and none were found");
    return AnatomyBuilder(character).build();
}

}  // namespace sinew
