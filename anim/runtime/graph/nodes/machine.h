#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/nodes/fades.h"
#include "graph/nodes/transition.h"

namespace sinew {

struct MachineView;

/// A state machine. Each child is a state.
class MachineNode final : public Node {
public:
    MachineNode(const NodeSpec& spec, Compiler& compiler, const Place& place);

    void enter(State state, float fade) const noexcept override;
    void decide(State state, Decisions& decisions) const noexcept override;
    bool advance(State state, float seconds, bool is_current) const noexcept override;
    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override;
    [[nodiscard]] Playhead progress(State state) const noexcept override;
    [[nodiscard]] bool steers(State state) const noexcept override { return child(state[now_].current).steers(state); }
    [[nodiscard]] float child_weight(State state, int index) const noexcept override;
    [[nodiscard]] const MachineNode* as_machine() const noexcept override { return this; }

    [[nodiscard]] std::string_view state_name(State state) const noexcept { return names_[state[now_].current]; }

    [[nodiscard]] std::span<const std::string> state_names() const noexcept { return names_; }
    [[nodiscard]] int transition_count() const noexcept { return static_cast<int>(transitions_.size()); }
    [[nodiscard]] LayerStatus status(State state) const noexcept;
    /// Fades to `target`, whatever the transitions say.
    void force(State state, int target, float fade) const noexcept;
    /// Starts in the state of that name, if there is one.
    void resume(State state, std::string_view name) const noexcept;

    /// After its state was carried over from a graph with other transitions and players.
    void check_indices(State state) const noexcept;

    [[nodiscard]] MachineView view(State state) const;

private:
    struct Now {
        double cycles_before;  ///< The current state's, when it was last decided on.
        double cycles_at_entry;
        float since_transition;
        float transition_seconds;
        std::int32_t previous;
        std::int32_t current;
        std::int32_t transition;  ///< The last one taken, or -1.
        std::int32_t bound_for;   ///< Where a transitional state leads, or `no_state`.
        std::int32_t frozen_state;
        std::int32_t frozen_player;
    };

    /// The index that stands for the frozen pose among the fades' targets.
    [[nodiscard]] int frozen() const noexcept { return child_count(); }
    [[nodiscard]] const History& history() const noexcept { return graph_.histories[history_]; }

    [[nodiscard]] bool is_inertializing(State state) const noexcept {
        return history_ >= 0 && state[header_slot].age < state[history().inertial_until];
    }
    void find_onward_exits();
    [[nodiscard]] Playhead state_playhead(State state) const noexcept;

    void start_in(State state, int target) const noexcept;
    void go_to(State state, int target, TransitionKind kind, float duration, Curve curve) const noexcept;
    void note_entry(State state, int target) const noexcept;

    [[nodiscard]] double wait_for(State state, const Transition& transition) const noexcept;
    [[nodiscard]] const Transition* choose(State state, int source, bool may_use_triggers,
                                           Decisions& decisions) const noexcept;
    bool take_next(State state, bool& may_use_triggers, Decisions& decisions) const noexcept;
    bool leave_transitional_state(State state, Decisions& decisions) const noexcept;
    void weigh_states(State state, const Share& share, PlanWriter& plan) const noexcept;

    const Graph& graph_;
    std::vector<std::string> names_;
    std::vector<Transition> transitions_;
    std::vector<std::vector<const Transition*>> exits_;         ///< By state, in the order they are tried.
    std::vector<std::vector<const Transition*>> onward_exits_;  ///< Those that an outer exit time waits for.
    Slot<Now> now_;
    Fades fades_;
    int history_ = -1;
    bool has_exit_times_ = false;
};

}  // namespace sinew
