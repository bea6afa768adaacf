#include "modifiers/two_bone.h"

#include <glm/mat3x3.hpp>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// In limb lengths: a middle joint this far off the line shows which way the limb bends.
constexpr float clear_bend = 0.06f;

/// Carries one bone onto another and its hinge with it, so that the limb does not twist at the middle joint.
glm::quat bone_turn(const glm::vec3& old_bone, const glm::vec3& old_hinge, const glm::vec3& new_bone,
                    const glm::vec3& new_hinge) {
    const auto axes = [](const glm::vec3& bone, const glm::vec3& hinge) {
        const glm::vec3 side = unit_across(hinge, bone);
        return glm::mat3(bone, side, glm::cross(bone, side));
    };
    return glm::normalize(glm::quat_cast(axes(new_bone, new_hinge) * glm::transpose(axes(old_bone, old_hinge))));
}

float roll_to_pole(const TwoBoneProblem& problem, const glm::vec3& line, const glm::vec3& bend) {
    if (problem.pole_weight <= 0.0f) return 0.0f;
    const glm::vec3 pole = across(unit_or(problem.pole, line), line);
    const float angle = std::atan2(glm::dot(glm::cross(bend, pole), line), glm::dot(bend, pole));
    return angle * problem.pole_weight * smooth_step(0.0f, 0.3f, glm::length(pole));
}

}  // namespace

TwoBoneAnswer solve_two_bone(const TwoBoneProblem& problem) noexcept {
    const glm::vec3 upper = problem.middle - problem.root;
    const glm::vec3 lower = problem.end - problem.middle;
    const float upper_length = glm::length(upper);
    const float lower_length = glm::length(lower);
    const float length = upper_length + lower_length;
    if (!(std::min(upper_length, lower_length) > 1e-6f)) return {problem.middle, problem.end};

    const glm::vec3 old_line = unit_or(upper + lower, unit_across(problem.bend_hint, upper / upper_length));
    const glm::vec3 line = unit_or(problem.target - problem.root, old_line);
    const float eases_from = std::max(length * (1.0f - problem.softness), glm::length(upper + lower));
    const float shortest = std::max(std::abs(upper_length - lower_length), 1e-6f * length);
    const float span = std::max(soft_limit(glm::distance(problem.target, problem.root), eases_from, length), shortest);

    const float along = 0.5f * (span + (upper_length - lower_length) * length / span);
    const float aside = std::sqrt(std::max((upper_length - along) * (upper_length + along), 0.0f));

    // Only bend that is added to a nearly straight limb follows the hint, so small corrections stay small.
    glm::vec3 old_offset = across(upper, old_line);
    if (problem.is_one_way) {
        const glm::vec3 way = unit_across(problem.bend_hint, old_line);
        old_offset -= 2.0f * std::min(glm::dot(old_offset, way), 0.0f) * way;
    }
    const float old_aside = glm::length(old_offset);
    const float unsure = problem.is_one_way ? 1.0f : 1.0f - smooth_step(0.0f, clear_bend * length, old_aside);
    const float added = std::max(aside - old_aside, 0.0f) + 1e-4f * length;
    const glm::vec3 old_bend = unit_across(old_offset + problem.bend_hint * (added * unsure), old_line);

    glm::vec3 bend = unit_across(rotation_between(old_line, line) * old_bend, line);
    if (const float roll = roll_to_pole(problem, line, bend) + problem.roll; roll != 0.0f) {
        bend = glm::angleAxis(roll, line) * bend;
    }

    const glm::vec3 new_upper = line * along + bend * aside;
    const glm::vec3 new_lower = line * span - new_upper;
    const glm::vec3 old_hinge = glm::cross(old_line, old_bend);
    const glm::vec3 hinge = glm::cross(line, bend);
    return {problem.root + new_upper, problem.root + line * span,
            bone_turn(upper / upper_length, old_hinge, unit_or(new_upper, line), hinge),
            bone_turn(lower / lower_length, old_hinge, unit_or(new_lower, line), hinge)};
}

TwoBoneLimb::TwoBoneLimb(int root_joint, int middle_joint, int end_joint, std::span<const Affine> rest,
                         const glm::vec3& usual_bend, const glm::vec3& peg)
    : root(root_joint), middle(middle_joint), end(end_joint), peg_end(peg) {
    const glm::vec3 upper = rest[middle].translation() - rest[root].translation();
    const glm::vec3 lower = end_in(rest[end]) - rest[middle].translation();
    length = glm::length(upper) + glm::length(lower);
    const glm::vec3 offset = across(upper, unit_or(upper + lower, up_axis));
    const bool is_bent = glm::length(offset) > clear_bend * length;
    bend_hint = transform_vector(inverse(rest[root]), is_bent ? offset : usual_bend);
}

TwoBoneProblem TwoBoneLimb::problem(const PoseEditor& pose) const noexcept {
    return {.root = pose.position(root),
            .middle = pose.position(middle),
            .end = end_in(pose[end]),
            .target = end_in(pose[end]),
            .bend_hint = unit_or(transform_vector(pose[root], bend_hint), forward_axis)};
}

void TwoBoneLimb::apply(const PoseEditor& pose, const TwoBoneProblem& problem, const TwoBoneAnswer& answer,
                        const glm::quat& end_turn) const noexcept {
    if (root != middle) pose.move(root, rigid_move(problem.root, answer.upper_turn, problem.root), middle);
    if (end == middle) return pose.move(middle, rigid_move(problem.middle, answer.lower_turn, answer.middle));
    pose.move(middle, rigid_move(problem.middle, answer.lower_turn, answer.middle), end);
    pose.move(end, rigid_move(problem.end, end_turn, answer.end));
}

}  // namespace sinew
