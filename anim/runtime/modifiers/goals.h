#pragma once

#include <vector>

#include "modifiers/goal_solver.h"
#include "sinew/description.h"
#include "sinew/modifier.h"

namespace sinew {

/// Solves a character's IK goals. Its state is a `GoalState` for each.
class Goals final : public Modifier {
public:
    /// `rest` is in model space. Refers to `subtrees`. Throws SpecError.
    Goals(const Description& description, const Subtrees& subtrees, std::span<const Affine> rest,
          std::span<const std::string> parameter_names);

    [[nodiscard]] std::span<const GoalSolver> solvers() const noexcept { return solvers_; }

    [[nodiscard]] std::string_view name() const noexcept override { return "goals"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return solvers_.size() * sizeof(GoalState); }
    void start(std::byte* state) const noexcept override;
    [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground) const noexcept override;
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

private:
    [[nodiscard]] std::span<const GoalState> states(const std::byte* state) const noexcept {
        return {reinterpret_cast<const GoalState*>(state), solvers_.size()};
    }

    const Subtrees& subtrees_;
    std::vector<GoalSolver> solvers_;
};

}  // namespace sinew
