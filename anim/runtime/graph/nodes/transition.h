#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/compiler.h"

namespace sinew {

constexpr int no_state = -1;

struct Condition {
    Parameter parameter;
    Comparison comparison = Comparison::on;
    float value = 0.0f;

    [[nodiscard]] bool holds(State state) const noexcept;
};

/// A compiled `TransitionSpec`.
struct Transition {
    Transition(const TransitionSpec& source, std::span<const std::string> states, const Compiler& compiler);

    [[nodiscard]] bool conditions_hold(State state) const noexcept;

    /// Tells the update that its triggers were taken, or are still wanted.
    void mark_triggers(State state, TriggerUse use) const noexcept;

    const TransitionSpec* spec;
    int from;  ///< `no_state` for a wildcard.
    int to;
    int via;
    std::vector<Condition> conditions;
    bool has_trigger = false;
};

/// Seconds until a node that has got as far as `now` reaches `exit_time`: 0 if it has, infinite if it never will.
/// A node that repeats reaches it once in every cycle, and so only just after `cycles_before`.
[[nodiscard]] double seconds_to_exit(const Playhead& now, double cycles_before, double cycles_at_entry,
                                     double exit_time) noexcept;

}  // namespace sinew
