#pragma once

#include <cstdint>
#include <span>

#include "graph/plan.h"
#include "graph/state_block.h"
#include "sinew/graph_spec.h"

namespace sinew {

struct Graph;

/// Frozen and inertial transitions start from earlier poses, but the update does no joint maths and any evaluation may
/// be skipped. So the update notes the few plans whose poses they need, and the next evaluation runs those first.
/// What is noted never depends on when that is, so neither does any pose.
class Journal {
public:
    Journal(StateLayout& layout, const Graph& graph);

    /// Starts a frozen or inertial transition from the plan as it stands. False if that plan does not hold the history,
    /// or if too many such transitions have interrupted each other in a row.
    bool start(const Graph& graph, State state, int history, TransitionKind kind, float duration,
               Curve curve) const noexcept;
    /// Ends the history's inertialization, if it has one.
    void cancel(const Graph& graph, State state, int history) const noexcept;

    /// Call while a frozen pose has weight: fades that interrupt each other can keep it past its transition's end.
    void hold(State state) const noexcept;

    /// Call these around each run of the clocks, with the plan up to date.
    void before_step(const Graph& graph, State state, double seconds) const noexcept;
    void after_step(const Graph& graph, State state) const noexcept;

    /// Takes the entries that no evaluation has yet, calling `run(steps, age)` for each plan.
    template <class Run>
    void replay(const Graph& graph, State state, const Run& run) const noexcept {
        for (Book& book = state[book_]; book.replayed < book.entry_count; ++book.replayed) {
            const Entry& entry = state.at(entries_)[book.replayed];
            if (entry.action == Action::run) {
                run(std::span<const PlanStep>(state.at(steps_) + entry.first_step, entry.step_count), entry.age);
            } else {
                command(graph, state, entry);
            }
        }
    }

    /// For an instance that has moved here from another graph, with its histories.
    void resume(State state, double busy_until) const noexcept;
    [[nodiscard]] double busy_until(State state) const noexcept { return state[book_].busy_until; }

private:
    enum class Action : std::uint8_t { run, forget_all, cancel, freeze, inertialize };
    struct Entry {
        double age;
        Action action;
        Padding<3> padding{};
        Curve curve;
        float duration;
        int history;
        int first_step;
        int step_count;
    };
    /// The entries go back to the last time that no transition was under way.
    struct Book {
        double busy_until;    ///< The age at which the last of them ends.
        double noted_age;     ///< Of the last plan noted.
        double previous_age;  ///< Of the plan before the last step.
        int previous_count;
        int entry_count;
        int step_count;
        int replayed;
        bool wants_target;     ///< The plan that a transition leads to.
        bool wants_follow_up;  ///< The same a step later, which gives its velocity.
        Padding<6> padding{};
    };

    void note_plan(State state, std::span<const PlanStep> steps, double age) const noexcept;
    void note(State state, const Entry& entry) const noexcept;
    static void command(const Graph& graph, State state, const Entry& entry) noexcept;

    int max_entries_;
    int max_steps_;
    Slot<Book> book_;
    Slot<PlanStep> previous_;
    Slot<Entry> entries_;
    Slot<PlanStep> steps_;
};

}  // namespace sinew
