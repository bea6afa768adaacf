#include "modifiers/two_bone.h"

#include <glm/mat3x3.hpp>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// In limb lengths: a middle joint this far off the line shows which way the limb bends.
constexpr float clear_bend = 0.06f;

/// Carries one bone onto another and its hinge with it, so that the limb does not twist at the middle joint.
/// All are unit vectors, and each bone is at right angles to its hinge.
glm::mat3 bone_turn(const glm::vec3& old_bone, const glm::vec3& old_hinge, const glm::vec3& new_bone,
                    const glm::vec3& new_hinge) {
    const glm::vec3 old_front = glm::cross(old_bone, old_hinge);
    const glm::vec3 new_front = glm::cross(new_bone, new_hinge);
    const auto column = [&](int axis) {
        return new_bone * old_bone[axis] + new_hinge * old_hinge[axis] + new_front * old_front[axis];
    };
    return {column(0), column(1), column(2)};
}

/// `bend`, which is at right angles to `from`, after the shortest turn from there to `to`.
glm::vec3 carried(const glm::vec3& bend, const glm::vec3& from, const glm::vec3& to) {
    const float nearness = 1.0f + glm::dot(from, to);
    if (nearness < 0.1f) return unit_across(rotation_between(from, to) * bend, to);
    return bend - (from + to) * (glm::dot(to, bend) / nearness);
}

/// Only bend that is added to a nearly straight limb follows the hint, so small corrections stay small.
glm::vec3 likely_bend(const TwoBoneProblem& problem, const glm::vec3& old_line, glm::vec3 old_offset, float aside,
                      float length) {
    const glm::vec3 hint = unit_or(problem.bend_hint, forward_axis);
    const float old_aside = glm::length(old_offset);
    if (problem.is_one_way) {
        const glm::vec3 way = unit_across(hint, old_line);
        old_offset -= 2.0f * std::min(glm::dot(old_offset, way), 0.0f) * way;
    }
    const float unsure = problem.is_one_way ? 1.0f : 1.0f - smooth_step(0.0f, clear_bend * length, old_aside);
    const float added = std::max(aside - old_aside, 0.0f) + 1e-4f * length;
    return unit_across(old_offset + hint * (added * unsure), old_line);
}

float roll_to_pole(const TwoBoneProblem& problem, const glm::vec3& line, const glm::vec3& bend) {
    if (problem.pole_weight <= 0.0f) return 0.0f;
    const glm::vec3 pole = across(unit_or(problem.pole, line), line);
    const float angle = std::atan2(glm::dot(glm::cross(bend, pole), line), glm::dot(bend, pole));
    return angle * problem.pole_weight * smooth_step(0.0f, 0.3f, glm::length(pole));
}

}  // namespace

[[gnu::flatten, gnu::noinline]] TwoBoneAnswer solve_two_bone(const TwoBoneProblem& problem) noexcept {
    const glm::vec3 upper = problem.middle - problem.root;
    const glm::vec3 lower = problem.end - problem.middle;
    const float upper_length = glm::length(upper);
    const float lower_length = glm::length(lower);
    const float length = upper_length + lower_length;
    if (!(std::min(upper_length, lower_length) > 1e-6f)) return {problem.middle, problem.end};

    const float old_span = glm::length(upper + lower);
    const glm::vec3 old_line =
        old_span > 1e-7f ? (upper + lower) * (1.0f / old_span) : unit_across(problem.bend_hint, upper / upper_length);
    const glm::vec3 line = unit_or(problem.target - problem.root, old_line);
    const float eases_from = std::max(length * (1.0f - problem.softness), old_span);
    const float shortest = std::max(std::abs(upper_length - lower_length), 1e-6f * length);
    const float span = std::max(soft_limit(glm::distance(problem.target, problem.root), eases_from, length), shortest);

    const float along = 0.5f * (span + (upper_length - lower_length) * length / span);
    const float aside = std::sqrt(std::max((upper_length - along) * (upper_length + along), 0.0f));

    const float old_along = glm::dot(upper, old_line);
    const glm::vec3 old_offset = upper - old_line * old_along;
    const float old_aside = glm::length(old_offset);
    const bool is_clear = old_aside >= clear_bend * length && !problem.is_one_way;
    const glm::vec3 old_bend =
        is_clear ? old_offset * (1.0f / old_aside) : likely_bend(problem, old_line, old_offset, aside, length);

    glm::vec3 bend = carried(old_bend, old_line, line);
    if (const float roll = roll_to_pole(problem, line, bend) + problem.roll; roll != 0.0f) {
        bend = bend * std::cos(roll) + glm::cross(line, bend) * std::sin(roll);
    }

    const glm::vec3 new_upper = line * along + bend * aside;
    const glm::vec3 old_hinge = glm::cross(old_line, old_bend);
    const glm::vec3 hinge = glm::cross(line, bend);
    const auto turn_of = [&](const glm::vec3& old_bone, const glm::vec3& new_bone, float bone_length) {
        // A limb that is clearly bent lies in the plane of its hinge already.
        const glm::vec3 was = old_bone * (1.0f / bone_length);
        return is_clear ? bone_turn(was, old_hinge, new_bone * (1.0f / bone_length), hinge)
                        : bone_turn(was, unit_across(old_hinge, was), unit_or(new_bone, line), hinge);
    };
    return {problem.root + new_upper, problem.root + line * span, turn_of(upper, new_upper, upper_length),
            turn_of(lower, line * span - new_upper, lower_length)};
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
            .bend_hint = transform_vector(pose[root], bend_hint)};
}

[[gnu::flatten, gnu::noinline]] void TwoBoneLimb::apply(const PoseEditor& pose, const TwoBoneProblem& problem,
                                                        const TwoBoneAnswer& answer,
                                                        const glm::quat& end_turn) const noexcept {
    if (root != middle) pose.move(root, rigid_move(problem.root, answer.upper_turn, problem.root), middle);
    if (end == middle) return pose.move(middle, rigid_move(problem.middle, answer.lower_turn, answer.middle));
    pose.move(middle, rigid_move(problem.middle, answer.lower_turn, answer.middle), end);
    pose.move(end, rigid_move(problem.end, end_turn, answer.end));
}

}  // namespace sinew
