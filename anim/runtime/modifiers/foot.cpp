#include "modifiers/foot.h"

#include "sinew/maths.h"

namespace sinew {

FootPose Foot::measure(const PoseEditor& pose, std::span<const float> channels) const noexcept {
    FootPose foot;
    foot.ankle = limb.end_in(pose[limb.end]);
    foot.sole = {transform_point(pose[limb.end], heel), transform_point(pose[ball_joint], ball),
                 transform_point(pose[ball_joint], tip)};
    foot.pivots = {on_floor(foot.sole[0]), on_floor(transform_point(pose[ball_joint], ball_pivot)),
                   on_floor(foot.sole[2])};
    foot.height = std::min({foot.sole[0].y, foot.sole[1].y, foot.sole[2].y});
    foot.contact = contact_channel >= 0 ? std::clamp(channels[contact_channel], 0.0f, 1.0f) : 0.0f;
    return foot;
}

void Foot::reach(const PoseEditor& pose, const glm::vec3& target, const glm::quat& turn, float roll,
                 bool is_one_way) const noexcept {
    TwoBoneProblem leg = limb.problem(pose);
    if (limb.root == limb.middle) {
        const glm::mat3 swing = glm::mat3_cast(rotation_between(leg.end - leg.root, target - leg.root));
        return limb.apply(pose, leg, {leg.root, target, swing, swing}, no_rotation);
    }
    leg.target = target;
    leg.roll = roll;
    leg.is_one_way = is_one_way;
    leg.softness = 0.02f;
    const TwoBoneAnswer answer = solve_two_bone(leg);
    limb.apply(pose, leg, answer, turn);
    for (const int toe : loose_toes) pose.move(toe, rigid_move(leg.end, turn, answer.end));
}

std::optional<Foot> make_foot(const Leg& leg, const BodyMap& body, const Subtrees& subtrees,
                              std::span<const Affine> rest) {
    if (leg.hip == no_joint || leg.ankle == no_joint) return std::nullopt;
    const bool is_peg = leg.knee == no_joint;
    const int knee = is_peg ? leg.ankle : leg.knee;
    if (!subtrees.is_under(knee, leg.hip) || (!is_peg && (knee == leg.hip || subtrees.is_under(knee, leg.ankle))))
        return std::nullopt;
    Foot foot{.limb = TwoBoneLimb(leg.hip, knee, leg.ankle, rest, leg.is_front ? -forward_axis : forward_axis,
                                  0.5f * (leg.heel + leg.tip)),
              .contact_channel = leg.contact_channel,
              .is_front = leg.is_front,
              .ball_joint = leg.toes.empty() ? leg.ankle : leg.toes.front(),
              .heel = leg.heel};
    foot.name = std::string(leg.is_left ? "left" : "right") +
                (body.legs.size() > 2 ? (leg.is_front ? " front foot" : " hind foot") : " foot");
    for (const int toe : leg.toes) {
        const auto carries = [&](int joint) { return subtrees.is_under(toe, joint); };
        if (!carries(leg.hip) && !carries(leg.ankle) && std::ranges::none_of(foot.loose_toes, carries)) {
            foot.loose_toes.push_back(toe);
        }
    }

    const glm::vec3 heel = transform_point(rest[leg.ankle], leg.heel);
    const glm::vec3 tip = transform_point(rest[leg.ankle], leg.tip);
    const glm::vec3 toe = rest[foot.ball_joint].translation();
    // With no toes, the ankle holds still until the heel is well up, unless it is far from the sole, as a spider's is.
    const bool stands_on_point = leg.toes.empty() && (is_peg || toe.y - tip.y > 0.25f * foot.limb.length);
    const glm::vec3 ball = stands_on_point ? glm::mix(heel, tip, 0.5f) : glm::vec3(toe.x, tip.y, toe.z);
    const Affine joint_from_model = inverse(rest[foot.ball_joint]);
    foot.length = foot.limb.length + std::max(foot.limb.end_in(rest[leg.ankle]).y - heel.y, 0.0f);
    foot.ball = transform_point(joint_from_model, ball);
    foot.tip = transform_point(joint_from_model, tip);
    foot.ball_pivot = stands_on_point ? foot.ball : glm::vec3(0.0f);
    if (!(foot.limb.length > 1e-5f) || !std::isfinite(glm::length(foot.tip + foot.limb.bend_hint))) return std::nullopt;
    return foot;
}

}  // namespace sinew
