#include "modifiers/goal_solver.h"

#include <tuple>
#include <utility>

#include "core/failure.h"
#include "sinew/maths.h"
#include "sinew/modifier.h"
#include "sinew/names.h"

namespace sinew {
namespace {

constexpr int max_iterations = 1000;

[[noreturn]] void refuse(const GoalSpec& spec, const std::string& cause) {
    raise_error(SpecError(spec.origin, "goal \"" + spec.name + "\": " + cause));
}

/// Spine, neck and head, less any joint that would swing the legs round with it.
std::vector<std::string> looking_joints(const Skeleton& skeleton, const BodyMap& body) {
    std::vector<int> joints = body.spine;
    joints.insert(joints.end(), body.neck.begin(), body.neck.end());
    joints.push_back(body.head);
    std::vector<std::string> names;
    int last = no_joint;
    for (const int joint : joints) {
        if (joint == no_joint || joint == last || !skeleton.is_under(body.head, joint)) continue;
        const auto carries = [&](const Leg& leg) { return leg.hip != no_joint && skeleton.is_under(leg.hip, joint); };
        if (std::ranges::any_of(body.legs, carries) || (last != no_joint && !skeleton.is_under(joint, last))) continue;
        names.push_back(skeleton.names[joint]);
        last = joint;
    }
    return names;
}

bool is_below(const Skeleton& skeleton, int joint, int ancestor) {
    return joint != no_joint && ancestor != no_joint && joint != ancestor && skeleton.is_under(joint, ancestor);
}

/// A default goal refers to joints by name, which cannot tell apart joints that share one.
bool names_resolve(const GoalSpec& goal, const Skeleton& skeleton) {
    const auto is_shared = [&](const std::string& name) { return std::ranges::count(skeleton.names, name) > 1; };
    return !goal.joints.empty() && goal.joints.size() <= max_chain_joints &&
           std::ranges::none_of(goal.joints, is_shared);
}

std::vector<int> resolve_joints(const GoalSpec& spec, const Skeleton& skeleton) {
    const std::size_t count = spec.joints.size();
    if (spec.kind == GoalKind::two_bone && count != 3) refuse(spec, "a two_bone goal needs three joints");
    if (spec.kind == GoalKind::chain && count < 2) refuse(spec, "a chain needs at least two joints");
    if (count == 0) refuse(spec, "it needs a joint");
    if (count > max_chain_joints)
        refuse(spec, "more than the limit of " + std::to_string(max_chain_joints) + " joints");
    std::vector<int> joints;
    for (const std::string& name : spec.joints) {
        const int joint = joint_named(skeleton, name, spec.origin);
        if (!joints.empty() && !is_below(skeleton, joint, joints.back())) {
            refuse(spec, "\"" + name + "\" is not below \"" + skeleton.names[joints.back()] + "\"");
        }
        joints.push_back(joint);
    }
    return joints;
}

Chain compile_chain(const GoalSpec& spec, std::span<const int> joints, const Skeleton& skeleton,
                    std::span<const Affine> rest) {
    if (spec.iterations < 1 || spec.iterations > max_iterations) {
        refuse(spec, "iterations must be from 1 to " + std::to_string(max_iterations));
    }
    Chain chain{.end = joints.back(), .iterations = spec.iterations};
    for (std::size_t index = 0; index + 1 < joints.size(); ++index) {
        const int joint = joints[index];
        const int parent = skeleton.parents[joint];
        const glm::vec3 bone = rest[joints[index + 1]].translation() - rest[joint].translation();
        chain.links.push_back({joint, parent, parent == no_joint ? no_rotation : decompose(rest[parent]).rotation,
                               decompose(rest[joint]).rotation, JointLimit{.axis = unit_or(bone, up_axis)}});
    }
    const std::span<const std::string> turning(spec.joints.data(), chain.links.size());
    for (const JointLimitSpec& limit : spec.limits) {
        const int index = index_of(turning, limit.joint);
        if (index < 0) raise_error(SpecError(limit.origin, unknown_name("turning joint", limit.joint, turning)));
        chain.links[index].limit = compile_limit(limit, chain.links[index].limit.axis);
    }
    return chain;
}

LookAt compile_look_at(const GoalSpec& spec, std::span<const int> joints, std::span<const Affine> rest) {
    if (!(spec.most_turn.x >= 0.0f && spec.most_turn.x <= 180.0f && spec.most_turn.y >= 0.0f &&
          spec.most_turn.y <= 90.0f)) {
        refuse(spec, "most_turn must be within 180 degrees sideways and 90 up or down");
    }
    LookAt look{.head_rest = decompose(rest[joints.back()]).rotation, .most_turn = glm::radians(spec.most_turn)};
    for (const int joint : joints) {
        // The square gives the neck and head most of the turn.
        const float place = static_cast<float>(look.links.size() + 1) / static_cast<float>(joints.size());
        look.links.push_back({joint, place * place});
    }
    return look;
}

int optional_index(const GoalSpec& spec, const char* kind, const std::string& name,
                   std::span<const std::string> known) {
    if (name.empty()) return -1;
    const int index = index_of(known, name);
    if (index < 0) refuse(spec, unknown_name(kind, name, known));
    return index;
}

}  // namespace

std::vector<GoalSpec> all_goals(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body) {
    std::vector<GoalSpec> goals;
    if (body.head != no_joint) {
        goals.push_back({.name = "look", .kind = GoalKind::look_at, .joints = looking_joints(skeleton, body)});
    }
    for (const Arm& arm : body.arms) {
        const std::string name = arm.is_left ? "hand_left" : "hand_right";
        if (!is_below(skeleton, arm.wrist, arm.elbow) || !is_below(skeleton, arm.elbow, arm.shoulder)) continue;
        if (index_of(names_of(goals), name) >= 0) continue;
        goals.push_back(
            {.name = name,
             .joints = {skeleton.names[arm.shoulder], skeleton.names[arm.elbow], skeleton.names[arm.wrist]}});
    }
    std::erase_if(goals, [&skeleton](const GoalSpec& goal) { return !names_resolve(goal, skeleton); });

    for (const GoalSpec& goal : spec.goals) {
        if (goal.name.empty()) raise_error(SpecError(goal.origin, "a goal needs a name"));
        if (&*std::ranges::find(spec.goals, goal.name, &GoalSpec::name) != &goal) refuse(goal, "its name is taken");
        const auto replaced = std::ranges::find(goals, goal.name, &GoalSpec::name);
        if (replaced == goals.end()) {
            goals.push_back(goal);
        } else {
            // Naming a default goal and no joints changes its settings alone.
            const GoalSpec old = std::exchange(*replaced, goal);
            if (goal.joints.empty()) std::tie(replaced->kind, replaced->joints) = std::tie(old.kind, old.joints);
        }
    }
    return goals;
}

GoalSolver::GoalSolver(const GoalSpec& spec, const Skeleton& skeleton, std::span<const Affine> rest,
                       std::span<const std::string> parameter_names)
    : name(spec.name),
      kind_(spec.kind),
      target_(spec.target),
      weight_(spec.weight),
      parameter_(optional_index(spec, "parameter", spec.weight_parameter, parameter_names)),
      channel_(optional_index(spec, "channel", spec.weight_channel, skeleton.channel_names)),
      pole_(spec.pole),
      softness_(spec.softness) {
    if (!(spec.weight >= 0.0f && spec.weight <= 1.0f)) refuse(spec, "weight must be from 0 to 1");
    if (!(spec.softness >= 0.0f && spec.softness <= 1.0f)) refuse(spec, "softness must be from 0 to 1");
    if (!std::isfinite(glm::length(spec.target))) refuse(spec, "target is too far away");
    if (spec.pole && !std::isnormal(glm::length(*spec.pole))) refuse(spec, "pole must be a direction");
    const std::vector<int> joints = resolve_joints(spec, skeleton);
    top_ = joints.front();
    end_ = joints.back();
    end_rest_ = decompose(rest[end_]).rotation;

    switch (kind_) {
        case GoalKind::two_bone: {
            // With nothing else to go by, a limb that reaches the floor has a knee, and any other an elbow.
            const bool is_leg = rest[end_].translation().y < 0.3f * rest[top_].translation().y;
            limb_ = TwoBoneLimb(top_, joints[1], end_, rest, spec.pole.value_or(is_leg ? forward_axis : -forward_axis));
            break;
        }
        case GoalKind::chain: chain_ = compile_chain(spec, joints, skeleton, rest); break;
        case GoalKind::look_at: look_at_ = compile_look_at(spec, joints, rest); break;
    }
}

void GoalSolver::reach(const PoseEditor& pose, const glm::vec3& target, const std::optional<glm::vec3>& pole,
                       float weight) const noexcept {
    TwoBoneProblem problem = limb_.problem(pose);

    // A far target is brought in first, or the least weight would straighten the limb.
    const float distance = glm::distance(target, problem.root);
    const float length = glm::distance(problem.root, problem.middle) + glm::distance(problem.middle, problem.end);
    const float far = length * (1.0f + 10.0f * softness_);
    const glm::vec3 near_target = distance > far ? glm::mix(problem.root, target, far / distance) : target;
    problem.target = glm::mix(problem.end, near_target, weight);
    problem.softness = softness_;
    problem.pole = pole.value_or(forward_axis);
    problem.pole_weight = pole ? weight : 0.0f;
    limb_.apply(pose, problem, solve_two_bone(problem));
}

void GoalSolver::apply(GoalState& state, const ModifierFrame& frame, const PoseEditor& pose) const noexcept {
    float weight = state.weight;
    if (parameter_ >= 0) weight *= frame.parameters[parameter_];
    if (channel_ >= 0) weight *= frame.channels[channel_];
    weight = state.used_weight = weight > 0.0f ? std::min(weight, 1.0f) : 0.0f;
    if (weight == 0.0f) return;

    const glm::quat model_from_world = glm::angleAxis(-frame.placement.heading, up_axis);
    const glm::vec3 target =
        state.is_set ? model_from_world * (state.position - frame.placement.position) : state.position;
    const std::optional<glm::vec3> pole =
        state.has_pole ? model_from_world * (state.pole - frame.placement.position) - pose.position(top_) : pole_;
    const glm::vec3 old_position = pose.position(end_);
    const glm::quat old_rotation = pose.rotation(end_);
    switch (kind_) {
        case GoalKind::two_bone: reach(pose, target, pole, weight); break;
        case GoalKind::chain: chain_.solve(pose, target, weight); break;
        case GoalKind::look_at: look_at_.solve(pose, target, weight); break;
    }

    const glm::vec3 position = pose.position(end_);
    if (state.has_rotation && kind_ != GoalKind::look_at) {
        const glm::quat turn = model_from_world * state.rotation * end_rest_ * glm::conjugate(pose.rotation(end_));
        pose.move(end_, rigid_move(position, part_of(turn, weight), position));
    }
    state.distance = glm::distance(position, old_position);
    state.angle = glm::length(to_rotation_vector(pose.rotation(end_) * glm::conjugate(old_rotation)));
}

}  // namespace sinew
