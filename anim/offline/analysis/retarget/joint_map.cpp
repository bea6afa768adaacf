#include "analysis/retarget/joint_map.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"
#include "analysis/retarget/same_skeleton.h"
#include "sinew/names.h"
#include "sources/joint_names.h"

namespace sinew {
namespace {

void pair(std::vector<int>& map, int source, int target) {
    if (source != no_joint && target != no_joint && map[target] == no_joint) map[target] = source;
}

/// Spreads the shorter chain along the longer, so that their last joints meet.
void pair_chains(std::vector<int>& map, const std::vector<int>& source, const std::vector<int>& target) {
    const std::size_t count = std::min(source.size(), target.size());
    for (std::size_t i = 0; i < count; ++i) {
        pair(map, source[(i + 1) * source.size() / count - 1], target[i * target.size() / count]);
    }
}

/// A spine joint that carries the thighs moves as part of the pelvis.
std::vector<int> free_spine(const AnalysedRig& rig) {
    std::vector<int> spine = rig.body.spine;
    std::erase_if(spine, [&rig](int joint) { return rig.skeleton.is_under(rig.body.legs[0].hip, joint); });
    return spine;
}

/// When the limbs hang from a root on the floor, the first spine joint is what turns with the pelvis.
int pelvis_joint(const AnalysedRig& rig) {
    const bool is_far = glm::distance(rig.standing[rig.body.hips].translation(), rig.pelvis) > 0.5f * rig.leg_length;
    return is_far && !rig.body.spine.empty() ? rig.body.spine.front() : rig.body.hips;
}

void pair_fingers(std::vector<int>& map, const Arm& source, const Arm& target) {
    if (source.fingers.size() < 3 || target.fingers.size() < 3) return;
    for (std::size_t finger = 0; finger < target.fingers.size(); ++finger) {
        const std::vector<int>& from = source.fingers[std::min(finger, source.fingers.size() - 1)];
        const std::vector<int>& to = target.fingers[finger];
        for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) pair(map, from[i], to[i]);
    }
}

std::vector<int> pair_bodies(const AnalysedRig& source_rig, const AnalysedRig& target_rig) {
    std::vector<int> map(target_rig.skeleton.joint_count(), no_joint);
    if (!bodies_match(source_rig, target_rig)) return map;
    const BodyMap& source = source_rig.body;
    const BodyMap& target = target_rig.body;
    pair(map, pelvis_joint(source_rig), target.hips);
    pair_chains(map, free_spine(source_rig), free_spine(target_rig));
    pair_chains(map, source.neck, target.neck);
    pair(map, source.head, target.head);
    for (std::size_t i = 0; i < target.legs.size(); ++i) {
        const Leg& from = source.legs[i];
        const Leg& to = target.legs[i];
        for (const auto part : {&Leg::hip, &Leg::knee, &Leg::ankle}) pair(map, from.*part, to.*part);
        if (!from.toes.empty() && !to.toes.empty()) pair(map, from.toes[0], to.toes[0]);
    }
    for (std::size_t i = 0; i < std::min(source.arms.size(), target.arms.size()); ++i) {
        const Arm& from = source.arms[i];
        const Arm& to = target.arms[i];
        for (const auto part : {&Arm::clavicle, &Arm::shoulder}) pair(map, from.*part, to.*part);
        // In an arm of two joints the second is the forearm's.
        const bool both_bend = from.elbow != no_joint && to.elbow != no_joint;
        pair(map, from.elbow == no_joint ? from.wrist : from.elbow, to.elbow == no_joint ? to.wrist : to.elbow);
        if (both_bend) pair(map, from.wrist, to.wrist);
        pair_fingers(map, from, to);
    }
    return map;
}

/// A name alone is too little: the parents must be namesakes too, with the joint in the same direction from them.
std::vector<int> pair_namesakes(const AnalysedRig& source_rig, const AnalysedRig& target_rig,
                                const std::vector<int>& body) {
    const Skeleton& source = source_rig.skeleton;
    const Skeleton& target = target_rig.skeleton;
    std::vector<int> map = match_names(target.names, source.names).targets;
    if (!bodies_match(source_rig, target_rig)) return map;
    const std::vector<int> by_name = map;
    for (int joint = 0; joint < target.joint_count(); ++joint) {
        if (map[joint] == no_joint) continue;
        const int parent = target.parents[joint];
        const bool is_alike = parent != no_joint && by_name[parent] == source.parents[map[joint]] &&
                              angle_between(source.rest[map[joint]].translation, target.rest[joint].translation) < 0.5f;
        if (!is_alike || body[joint] != no_joint || !target.is_under(joint, target_rig.body.hips))
            map[joint] = no_joint;
    }
    return map;
}

}  // namespace

bool bodies_match(const AnalysedRig& source, const AnalysedRig& target) noexcept {
    return target.has_body() && source.body.legs.size() == target.body.legs.size();
}

JointMap map_joints(const AnalysedRig& source, const AnalysedRig& target, std::span<const JointPairSpec> edits) {
    JointMap map{pair_bodies(source, target)};
    map.namesakes = pair_namesakes(source, target, map.body);
    std::optional<std::vector<int>> matches = match_same_skeleton(source, target, map.body);
    for (const JointPairSpec& edit : edits) {
        if (edit.target.empty()) throw SpecError(edit.origin, "\"target\" must name a joint");
        const int joint = joint_named(target.skeleton, edit.target, edit.origin);
        const int driver = source.skeleton.find_joint(edit.source);
        if (driver == no_joint && !edit.source.empty()) continue;  // It is meant for another skeleton.
        if (matches && driver == no_joint) (*matches)[joint] = no_joint;
        if (matches && driver != (*matches)[joint]) matches.reset();
        if (driver != no_joint && driver == map.namesakes[joint]) continue;
        map.namesakes[joint] = no_joint;
        (bodies_match(source, target) ? map.body : map.namesakes)[joint] = driver;
    }
    return matches ? JointMap{std::vector(matches->size(), no_joint), *matches, true} : map;
}

}  // namespace sinew
