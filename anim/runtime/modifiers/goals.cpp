#include "modifiers/goals.h"

#include <algorithm>
#include <utility>

namespace sinew {

Goals::Goals(const Description& description, const Subtrees& subtrees, std::span<const Affine> rest,
             std::span<const std::string> parameter_names)
    : subtrees_(subtrees) {
    for (const GoalSpec& goal : all_goals(description.post, description.skeleton, description.body))
        solvers_.emplace_back(goal, description.skeleton, rest, parameter_names);
    // A goal that starts higher up carries those below it, so it is solved first.
    std::ranges::stable_sort(solvers_, {}, [](const GoalSolver& goal) {
        return std::pair(goal.top_joint(), goal.kind() == GoalKind::look_at);
    });
}

void Goals::start(std::byte* state) const noexcept {
    auto* next = reinterpret_cast<GoalState*>(state);
    for (const GoalSolver& goal : solvers_) new (next++) GoalState(goal.first_state());
}

bool Goals::has_work(const std::byte* state, const Ground*) const noexcept {
    return std::ranges::any_of(states(state), [](const GoalState& goal) { return goal.weight > 0.0f; });
}

void Goals::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    auto* next = reinterpret_cast<GoalState*>(state);
    for (const GoalSolver& goal : solvers_) goal.apply(*next++, frame, frame.pose);
}

void Goals::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    const auto* old_goal = reinterpret_cast<const GoalState*>(old_state);
    for (const GoalSolver& solver : static_cast<const Goals&>(old).solvers_) {
        const auto same = std::ranges::find(solvers_, solver.name, &GoalSolver::name);
        if (old_goal->is_set && same != solvers_.end())
            reinterpret_cast<GoalState*>(state)[same - solvers_.begin()] = *old_goal;
        ++old_goal;
    }
}

void Goals::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    const GoalState* next = states(state).data();
    for (const GoalSolver& goal : solvers_) {
        const GoalState& done = *next++;
        if (done.used_weight > 0.0f && subtrees_.is_under(joint, goal.top_joint()))
            corrections.push_back({goal.name, done.used_weight, done.distance, done.angle});
    }
}

}  // namespace sinew
