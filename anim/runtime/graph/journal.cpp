#include "graph/journal.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/graph.h"

namespace sinew {

// Room for one transition of the largest plans, and for about eight of usual ones.
Journal::Journal(StateLayout& layout, const Graph& graph)
    : max_entries_(48 + 3 * static_cast<int>(graph.histories.size())),
      max_steps_(4 * graph.max_steps + 128),
      book_(layout.add<Book>()),
      previous_(layout.add<PlanStep>(graph.max_steps)),
      entries_(layout.add<Entry>(max_entries_)),
      steps_(layout.add<PlanStep>(max_steps_)) {}

void Journal::note(State state, const Entry& entry) const noexcept {
    state.at(entries_)[state[book_].entry_count++] = entry;
}

void Journal::note_plan(State state, std::span<const PlanStep> steps, double age) const noexcept {
    Book& book = state[book_];
    note(state, {.age = age,
                 .action = Action::run,
                 .first_step = book.step_count,
                 .step_count = static_cast<int>(steps.size())});
    std::ranges::copy(steps, state.at(steps_) + book.step_count);
    book.step_count += static_cast<int>(steps.size());
    book.noted_age = age;
}

bool Journal::start(const Graph& graph, State state, int history, TransitionKind kind, float duration,
                    Curve curve) const noexcept {
    const std::span<const PlanStep> plan = graph.steps(state);
    if (std::ranges::none_of(plan,
                             [=](const PlanStep& step) { return step.op == Op::record && step.index == history; }))
        return false;

    Book& book = state[book_];
    const double age = state[header_slot].age;
    if (book.busy_until <= book.previous_age) {
        book = {.noted_age = -1.0, .previous_age = book.previous_age, .previous_count = book.previous_count};
        note(state, {.action = Action::forget_all});
    }
    // Two plans from before, two from after, the command, and a cancellation for each history.
    if (book.entry_count + 5 + std::ssize(graph.histories) > max_entries_ ||
        book.step_count + book.previous_count + std::ssize(plan) + 2 * std::ptrdiff_t{graph.max_steps} > max_steps_) {
        return false;
    }

    if (book.previous_count > 0 && book.previous_age > book.noted_age)
        note_plan(state, {state.at(previous_), static_cast<std::size_t>(book.previous_count)}, book.previous_age);
    if (!book.wants_target) note_plan(state, plan, age);
    const bool is_inertial = kind == TransitionKind::inertial;
    note(state, {age, is_inertial ? Action::inertialize : Action::freeze, {}, curve, duration, history});
    state[graph.histories[history].inertial_until] = is_inertial ? age + duration : 0.0;
    book.busy_until = std::max(book.busy_until, age + duration);
    book.wants_target = true;
    return true;
}

void Journal::cancel(const Graph& graph, State state, int history) const noexcept {
    double& until = state[graph.histories[history].inertial_until];
    if (until <= state[header_slot].age) return;
    until = 0.0;
    note(state, {.action = Action::cancel, .history = history});
}

void Journal::hold(State state) const noexcept {
    double& busy_until = state[book_].busy_until;
    busy_until = std::max(busy_until, state[header_slot].age + shortest_pose_gap);
}

void Journal::before_step(const Graph& graph, State state, double seconds) const noexcept {
    Book& book = state[book_];
    const double age = state[header_slot].age;
    if (std::exchange(book.wants_target, false)) {
        note_plan(state, graph.steps(state), age);
        book.wants_follow_up = true;
    }
    // A fade waits while clips play backwards.
    if (seconds < 0.0 && book.busy_until > age) book.busy_until -= seconds;
    if (std::abs(seconds) < shortest_pose_gap) return;
    std::ranges::copy(graph.steps(state), state.at(previous_));
    book.previous_count = state[header_slot].step_count;
    book.previous_age = age;
}

void Journal::after_step(const Graph& graph, State state) const noexcept {
    Book& book = state[book_];
    const double age = state[header_slot].age;
    if (!book.wants_follow_up || age - book.noted_age < shortest_pose_gap) return;
    note_plan(state, graph.steps(state), age);
    book.wants_follow_up = false;
}

void Journal::resume(State state, double busy_until) const noexcept {
    state[book_] = {.busy_until = busy_until, .noted_age = -1.0, .previous_age = state[header_slot].age};
}

void Journal::command(const Graph& graph, State state, const Entry& entry) noexcept {
    const History& history = graph.histories[entry.history];
    switch (entry.action) {
        case Action::run: return;
        case Action::cancel: return history.cancel(state);
        case Action::freeze: return history.freeze(state);
        case Action::inertialize: return history.inertialize(state, entry.age, entry.duration, entry.curve);
        case Action::forget_all:
            for (const History& each : graph.histories) each.forget(state);
    }
}

}  // namespace sinew
