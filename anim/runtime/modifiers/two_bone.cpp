#include "modifiers/two_bone.h"

#include "sinew/maths.h"

namespace sinew {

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
            .end = pose.position(end),
            .target = pose.position(end),
            .bend_hint = transform_vector(pose[root], bend_hint)};
}

void TwoBoneLimb::apply(const PoseEditor& pose, const TwoBoneProblem& problem,
                        const TwoBoneAnswer& answer) const noexcept {
    pose.move(root, rigid_move(problem.root, answer.upper_turn, problem.root), middle);
    pose.move(middle, rigid_move(problem.middle, answer.lower_turn, answer.middle), end);
    pose.move(end, rigid_move(problem.end, answer.lower_turn, answer.end));
}

}  // namespace sinew
