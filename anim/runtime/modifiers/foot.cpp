#include "modifiers/foot.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

FootShape<float> shape_of(const Leg& leg, const TwoBoneLimb& limb, int ball_joint, std::span<const Affine> rest) {
    const glm::vec3 heel = transform_point(rest[leg.ankle], leg.heel);
    const glm::vec3 tip = transform_point(rest[leg.ankle], leg.tip);
    const glm::vec3 toe = rest[ball_joint].translation();
    const bool is_peg = limb.end == limb.middle;
    // With no toes, the ankle holds still until the heel is well up, unless it is far from the sole, as a spider's is.
    const bool stands_on_point = leg.toes.empty() && (is_peg || toe.y - tip.y > 0.25f * limb.length);
    const Affine joint_from_model = inverse(rest[ball_joint]);
    const glm::vec3 ball =
        transform_point(joint_from_model, stands_on_point ? glm::mix(heel, tip, 0.5f) : glm::vec3(toe.x, tip.y, toe.z));
    const glm::vec3 standing = limb.end_in(rest[leg.ankle]);
    return {.bend_hint = limb.bend_hint,
            .length = limb.length + std::max(standing.y - heel.y, 0.0f),
            .ankle = is_peg ? limb.peg_end : glm::vec3(0.0f),
            .is_one_piece = limb.root == limb.middle ? 1.0f : 0.0f,
            .standing = standing,
            .heel = leg.heel,
            .ball = ball,
            .tip = transform_point(joint_from_model, tip),
            .ball_pivot = stands_on_point ? ball : glm::vec3(0.0f)};
}

void list_joints(Foot& foot, const Leg& leg, const Subtrees& subtrees) {
    foot.lower_joints = joints_between(subtrees, foot.knee, foot.ankle == foot.knee ? no_joint : foot.ankle);
    if (foot.hip == foot.knee) return;
    foot.upper_joints = joints_between(subtrees, foot.hip, foot.knee);
    if (foot.ankle != foot.knee) foot.foot_joints = joints_between(subtrees, foot.ankle);
    // Toes may hang from something other than the foot.
    for (const int toe : leg.toes) {
        if (subtrees.is_under(toe, foot.hip) || std::ranges::count(foot.foot_joints, toe) > 0) continue;
        std::ranges::copy(subtrees.under(toe), std::back_inserter(foot.foot_joints));
    }
}

std::optional<Foot> make_foot(const Leg& leg, const BodyMap& body, const Subtrees& subtrees,
                              std::span<const Affine> rest) {
    if (leg.hip == no_joint || leg.ankle == no_joint) return std::nullopt;
    const bool is_peg = leg.knee == no_joint;
    const int knee = is_peg ? leg.ankle : leg.knee;
    if (!subtrees.is_under(knee, leg.hip) || (!is_peg && (knee == leg.hip || subtrees.is_under(knee, leg.ankle))))
        return std::nullopt;
    const TwoBoneLimb limb(leg.hip, knee, leg.ankle, rest, leg.is_front ? -forward_axis : forward_axis,
                           0.5f * (leg.heel + leg.tip));
    Foot foot{.name = std::string(leg.is_left ? "left" : "right") +
                      (body.legs.size() > 2 ? (leg.is_front ? " front foot" : " hind foot") : " foot"),
              .hip = leg.hip,
              .knee = knee,
              .ankle = leg.ankle,
              .ball_joint = leg.toes.empty() ? leg.ankle : leg.toes.front(),
              .contact_channel = leg.contact_channel,
              .is_front = leg.is_front,
              .limb_length = limb.length};
    foot.shape = shape_of(leg, limb, foot.ball_joint, rest);
    if (!(limb.length > 1e-5f) || !std::isfinite(glm::length(foot.shape.tip + limb.bend_hint))) return std::nullopt;
    list_joints(foot, leg, subtrees);
    return foot;
}

FootLanes side_by_side(std::span<const Foot> feet) {
    FootLanes result;
    for (int place = 0; place < FootLanes::count; ++place) {
        const Foot& foot = feet[std::min<std::size_t>(place, feet.size() - 1)];
        for (std::size_t field = 0; field < result.shape.size(); ++field)
            result.shape[field][place] = reinterpret_cast<const float*>(&foot.shape)[field];
        result.foot[place] = static_cast<int>(foot.shape.index);
        result.hip[place] = foot.hip;
        result.knee[place] = foot.knee;
        result.ankle[place] = foot.ankle;
        result.ball_joint[place] = foot.ball_joint;
    }
    return result;
}

}  // namespace

std::vector<Foot> make_feet(const BodyMap& body, const Subtrees& subtrees, std::span<const Affine> rest) {
    std::vector<Foot> feet;
    for (const Leg& leg : body.legs) {
        std::optional<Foot> foot = make_foot(leg, body, subtrees, rest);
        const auto overlaps = [&](const Foot& other) {
            return subtrees.is_under(leg.hip, other.hip) || subtrees.is_under(other.hip, leg.hip);
        };
        if (!foot || feet.size() == max_feet || std::ranges::any_of(feet, overlaps)) continue;
        foot->shape.index = static_cast<float>(feet.size());
        feet.push_back(std::move(*foot));
    }
    for (std::size_t index = 0; index < feet.size(); ++index)
        feet[index].with_next = side_by_side(std::span(feet).subspan(index));
    return feet;
}

}  // namespace sinew
