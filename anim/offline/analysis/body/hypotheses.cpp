#include "analysis/body/hypotheses.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/body_evidence.h"
#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/body/posed_skin.h"
#include "sources/evidence.h"

namespace sinew {
namespace {

struct TriedPose {
    std::vector<Transform> pose;
    float prior = 0.0f;
    bool is_clip_frame = false;
};

/// Whether the skin was bound to bones of the lengths that the clips are made for.
bool has_rest_lengths(const Skeleton& skeleton, std::span<const Transform> pose, const SkinInfluence& influence) {
    float length = 0.0f;
    float difference = 0.0f;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        if (parent == no_joint || influence.weights[parent] == 0.0f || influence.weights[joint] == 0.0f) continue;
        length += glm::length(skeleton.rest[joint].translation);
        difference += std::abs(glm::length(pose[joint].translation) - glm::length(skeleton.rest[joint].translation));
    }
    return difference < 0.05f * length;
}

bool is_same_pose(const Skeleton& skeleton, std::span<const Transform> pose) {
    return std::ranges::equal(pose, skeleton.rest, [](const Transform& a, const Transform& b) {
        return std::abs(glm::dot(a.rotation, b.rotation)) > 0.9999f;
    });
}

std::vector<TriedPose> poses_to_try(const RigSource& source, const SkinInfluence& influence) {
    constexpr std::size_t max_frames = 2;
    std::vector<TriedPose> poses{{source.skeleton.rest}};
    if (auto bound = bind_pose(source.skeleton, source.model); bound && !is_same_pose(source.skeleton, *bound)) {
        const float prior = has_rest_lengths(source.skeleton, *bound, influence) ? evidence::stance::is_bind_pose
                                                                                 : -evidence::stance::is_bind_pose;
        poses.push_back({std::move(*bound), prior});
    }
    const std::vector<std::size_t> clips = Footwork::telling_order(source);
    for (const std::size_t index : std::span(clips).first(std::min(clips.size(), max_frames))) {
        const auto frame = source.clips[index]->pose(source.clips[index]->frame_count / 2);
        poses.push_back({{frame.begin(), frame.end()}, evidence::stance::is_clip_frame, true});
    }
    return poses;
}

/// Chooses the legs among `limbs`, and their sides. False if there is no pair that could be any.
bool stand_on(Hypothesis& made, const std::vector<LowLimbs>& limbs, const Footwork& footwork) {
    const BoneTree& tree = *made.tree;
    std::vector<std::optional<LimbUse>> uses;
    std::size_t best = 0;
    made.score = std::numeric_limits<float>::lowest();
    for (const LowLimbs& pair : limbs) {
        const float score = legs_score(tree, pair, uses.emplace_back(footwork.use_of(pair, made.up)), false);
        if (pair.limbs.size() < 2 || score <= made.score) continue;
        made.score = score;
        best = uses.size() - 1;
    }
    made.legs = {limbs[best]};
    made.legs_lead = made.score;
    made.body = find_body(tree, made.legs);
    if (made.body.legs.empty()) return false;

    const float is_humanoid = evidence::confidence(humanoid_score(tree, made.body));
    const LowLimbs* doubtful = nullptr;
    for (std::size_t index = 0; index < limbs.size(); ++index) {
        if (index == best) continue;
        const float score =
            legs_score(tree, limbs[index], uses[index], true) + evidence::legs::under_humanoid * is_humanoid;
        const bool is_second_odd_one = limbs[index].limbs.size() < 2 && made.legs.back().limbs.size() < 2;
        if (is_second_odd_one) continue;
        if (score > 0.0f) made.legs.push_back(limbs[index]);
        if (score > 0.0f) made.score += evidence::stance::each_further_pair * evidence::confidence(score);
        if (std::abs(score) >= made.legs_lead) continue;
        made.legs_lead = std::abs(score);
        doubtful = &limbs[index];
    }
    if (doubtful) {
        made.other_legs = made.legs;
        const auto is_it = [doubtful](const LowLimbs& pair) { return pair.limbs[0].start == doubtful->limbs[0].start; };
        if (std::erase_if(made.other_legs, is_it) == 0) made.other_legs.push_back(*doubtful);
    }

    const float facing = facing_score(tree, made.legs, footwork.gait_votes(made.legs, made.up));
    // In doubt, it faces the way that files usually do.
    const float usual =
        glm::cross(tree.at(limbs[best].limbs[0].upper) - tree.at(limbs[best].limbs[1].upper), up_axis).z;
    const bool keeps_to_usual = std::abs(facing) < evidence::sure &&
                                std::abs(usual) > 0.7f * glm::distance(tree.at(limbs[best].limbs[0].upper),
                                                                       tree.at(limbs[best].limbs[1].upper));
    const bool turns_about = (keeps_to_usual ? usual : facing) < 0.0f;
    made.facing_lead = turns_about ? -facing : facing;
    if (turns_about) {
        made.legs = facing_about(made.legs);
        made.other_legs = facing_about(made.other_legs);
    }
    made.body = find_body(tree, made.legs);
    if (made.body.legs.empty()) return false;
    made.score += evidence::stance::is_humanoid * is_humanoid * (made.legs.size() == 1) +
                  evidence::stance::is_mid_action * is_mid_action(tree, made.body);
    return true;
}

}  // namespace

glm::quat turn_upright(std::size_t up) noexcept {
    // Half a turn about Z for one that is upside down, so that it still faces the same way.
    return up_choices[up].y < 0.0f ? glm::quat(0.0f, forward_axis) : rotation_between(up_choices[up], up_axis);
}

std::vector<LowLimbs> facing_about(std::vector<LowLimbs> legs) {
    for (LowLimbs& pair : legs) std::reverse(pair.limbs.begin(), pair.limbs.end());
    return legs;
}

bool is_mid_action(const BoneTree& tree, const BodyMap& body) {
    constexpr float most_mismatch = 0.03f;  // Of the height.
    const glm::quat unturn = turn_by(-facing_of(tree, body));
    const glm::vec3 centre = 0.5f * (tree.at(body.legs[0].hip) + tree.at(body.legs[1].hip));
    const auto mismatch = [&](int left, int right) {
        const glm::vec3 mirrored = glm::vec3(-1.0f, 1.0f, 1.0f) * (unturn * (tree.at(right) - centre));
        return glm::distance(unturn * (tree.at(left) - centre), mirrored) / tree.height;
    };
    return mismatch(body.legs[0].ankle, body.legs[1].ankle) > most_mismatch ||
           (!body.arms.empty() && mismatch(body.arms[0].wrist, body.arms[1].wrist) > 2.0f * most_mismatch);
}

std::vector<Hypothesis> weigh_hypotheses(const RigSource& source, const SkinInfluence& influence,
                                         const Footwork& footwork) {
    const std::size_t ups = source.notes.up == UpSource::user ? 1 : up_choices.size();
    const float against_up =
        source.notes.up == UpSource::file ? evidence::stance::against_stated_up : evidence::stance::against_usual_up;
    std::vector<Hypothesis> all;
    for (TriedPose& tried : poses_to_try(source, influence)) {
        const BoneTree as_stored = make_bone_tree(source.skeleton, influence, tried.pose);
        const auto pose = std::make_shared<const std::vector<Transform>>(std::move(tried.pose));
        const bool may_lie_otherwise = !tried.is_clip_frame && !source.clips.empty();
        for (std::size_t pose_up = 0; pose_up < (may_lie_otherwise ? up_choices.size() : ups); ++pose_up) {
            const auto tree = std::make_shared<const BoneTree>(turned(as_stored, turn_upright(pose_up)));
            const std::vector<LowLimbs> limbs = find_low_limbs(*tree);
            for (std::size_t up = 0; up < ups && !limbs.empty(); ++up) {
                // Only feet that stand in the clips can show that those have another up than the pose.
                if (up != pose_up &&
                    !(may_lie_otherwise && footwork.use_of(limbs[0], up).value_or(LimbUse{}).stands > 0.5f))
                    continue;
                Hypothesis made{pose, tree, pose_up, up};
                if (!stand_on(made, limbs, footwork)) continue;
                made.score +=
                    tried.prior + against_up * (up != 0) + evidence::stance::pose_lies_otherwise * (up != pose_up);
                all.push_back(std::move(made));
            }
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Hypothesis::score);
    return all;
}

}  // namespace sinew
