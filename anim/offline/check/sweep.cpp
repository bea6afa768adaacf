#include "check/sweep.h"

#include <mutex>

#include <fmt/core.h>

#include "anim/platform/parallel.h"
#include "check/settings.h"
#include "sinew/description.h"
#include "sinew/inspect.h"

namespace sinew {
namespace {

constexpr float gravity = 9.81f;
constexpr float settling_seconds = 0.75f;
constexpr float longest_cycle = 8.0f;
constexpr int phases = 16;
constexpr const char* start_flag = "sweep.start";

/// What a node is playing.
struct Playing {
    bool loops = true;
    float cycle = 0.0f;  ///< Seconds.
};

Playing playing_in(const Instance& instance) {
    Playing playing;
    for (const PlayingClip& entry : playing_clips(instance)) {
        const Clip& clip = instance.character().description().clips[static_cast<int>(entry.clip)];
        if (entry.layer != LayerId{}) continue;
        playing.loops = playing.loops && clip.loops;
        playing.cycle = std::max(playing.cycle, std::min(clip.duration, longest_cycle));
    }
    return playing;
}

/// A wildcard is never taken from a state that has its own transition on the same conditions.
bool leaves(const NodeSpec& machine, const NodeSpec& state, const TransitionSpec& transition) {
    if (transition.from != "*") return state.name == transition.from;
    const auto comes_first = [&](const TransitionSpec& own) {
        return own.from == state.name && own.when == transition.when && own.priority >= transition.priority &&
               !own.exit_time;
    };
    return state.name != transition.to && std::ranges::none_of(machine.transitions(), comes_first);
}

/// A wildcard is tried from the first state and a few others, starting `turn` further on, so that the work grows
/// with the number of transitions and every state still has its turn.
std::vector<const NodeSpec*> states_left_by(const NodeSpec& machine, const TransitionSpec& transition,
                                            std::size_t turn) {
    constexpr std::size_t max_states = 6;
    std::vector<const NodeSpec*> states;
    for (const NodeSpec& state : machine.children) {
        if (machine.kind() == NodeKind::machine && leaves(machine, state, transition)) states.push_back(&state);
    }
    if (states.size() <= max_states) return states;
    std::rotate(states.begin() + 1, states.begin() + 1 + static_cast<std::ptrdiff_t>(turn % (states.size() - 1)),
                states.end());
    states.resize(max_states);
    return states;
}

class Sweeper {
public:
    Sweeper(const Character& character, const CheckOptions& options)
        : character_(character), options_(options), workspace_(character) {}

    SweepResult sweep_state(const NodeSpec& machine, const NodeSpec& state) {
        SweepResult result{state.name.empty() ? character_.description().graph.layers.front().name : state.name};
        const Character alone = with_root(state);
        std::map<int, float> steady_by_clip;
        for (const ParameterValues& values : blend_settings(character_, state)) {
            if (is_cancelled()) break;
            ParameterValues all_values = values;
            all_values.merge(values_in(machine, state));
            const MotionProbe probe = played_through(alone, all_values);
            float steady = gravity;
            for (const PlayingClip& playing : playing_clips(probe.instance)) {
                const auto [entry, is_new] = steady_by_clip.try_emplace(static_cast<int>(playing.clip));
                if (is_new) entry->second = acceleration_of(entry->first);
                steady = std::max(steady, entry->second);
            }
            result.steady = std::max(result.steady, steady);
            result.faults.keep_worst(probe.faults, fmt::format("in \"{}\"{}", result.name, describe_parameters(values)),
                                     steady);
        }
        return result;
    }

    SweepResult sweep_transition(const NodeSpec& machine, const NodeSpec& from, TransitionSpec transition,
                                 float steady) {
        SweepResult result{fmt::format("{} to {}", from.name, transition.to), steady};
        if (is_cancelled()) return result;
        const ParameterValues before = values_in(machine, from);
        const NodeSpec& to = *std::ranges::find(machine.children, transition.to, &NodeSpec::name);
        const ParameterValues after = meeting(character_, transition.when, slowed_for(character_, to, before));

        NodeSpec pair{.settings = MachineNodeSpec{}, .children = {from}};
        float seconds = transition.duration + 0.3f;
        for (const NodeSpec& state : machine.children) {
            if (&state == &from || (state.name != transition.to && state.name != transition.via)) continue;
            pair.children.push_back(state);
            if (state.name != transition.via) continue;
            seconds += playing_in(settled(with_root(state), after).instance).cycle + transition.duration;
        }
        transition.from = from.name;
        transition.when = {{start_flag, Comparison::on}};
        pair.transitions() = {transition};

        MotionProbe waiting = settled(with_root(std::move(pair)), before);
        const float cycle = playing_in(waiting.instance).cycle;
        for (int phase = 0; phase < (transition.exit_time ? 1 : phases) && !is_cancelled(); ++phase) {
            const double stride = inspect_gait(waiting.instance).phase;
            const bool is_gait = inspect_gait(waiting.instance).period > 0.0f;
            result.faults.keep_worst(faults_going(waiting, after, seconds),
                                     fmt::format("going from \"{}\" to \"{}\"{}", from.name, transition.to,
                                                 is_gait ? fmt::format(" at phase {:.2f}", stride) : ""),
                                     steady);
            waiting.play((is_gait ? inspect_gait(waiting.instance).period : cycle) / phases);
        }
        return result;
    }

private:
    [[nodiscard]] bool is_cancelled() const { return options_.cancel != nullptr && options_.cancel->load(); }

    [[nodiscard]] Character with_root(NodeSpec root) const {
        Description description = character_.description();
        description.graph.parameters.push_back({.name = start_flag, .kind = ParameterKind::trigger});
        description.graph.layers.front().root = std::move(root);
        return make_character(std::move(description));
    }

    /// What brings the machine into a state, and so holds while it is there.
    [[nodiscard]] ParameterValues values_in(const NodeSpec& machine, const NodeSpec& state) const {
        const auto entry = std::ranges::find(machine.transitions(), state.name, &TransitionSpec::to);
        if (entry == machine.transitions().end() || &state == machine.children.data()) return {};
        return meeting(character_, entry->when, {});
    }

    /// A loop is given time to find its stride; what plays once is caught at its start.
    MotionProbe settled(const Character& character, const ParameterValues& values) {
        MotionProbe probe(character, workspace_);
        set_parameters(values, probe.instance);
        probe.play(2.0f * MotionProbe::step_seconds);
        if (playing_in(probe.instance).loops) probe.play(settling_seconds);
        probe.start_measuring();
        return probe;
    }

    MotionProbe played_through(const Character& character, const ParameterValues& values) {
        MotionProbe probe = settled(character, values);
        const Playing playing = playing_in(probe.instance);
        // Half a cycle more sees each contact whole. A clip that plays once is left before it stops dead.
        probe.play(playing.loops ? 1.5f * playing.cycle : playing.cycle - 3.0f * MotionProbe::step_seconds);
        return probe;
    }

    float acceleration_of(int clip) {
        const Clip& spec = character_.description().clips[clip];
        return spec.is_additive() ? 0.0f : played_through(with_root(clip_node(spec.name)), {}).faults.pop.value;
    }

    static MotionFaults faults_going(MotionProbe probe, const ParameterValues& values, float seconds) {
        const std::string_view first_state = probe.instance.state();
        set_parameters(values, probe.instance);
        set_parameters({{start_flag, 1.0f}}, probe.instance);
        const auto max_steps = static_cast<int>(longest_cycle / MotionProbe::step_seconds);
        for (int step = 0; step < max_steps && probe.instance.state() == first_state; ++step) {
            probe.start_measuring();
            probe.play(MotionProbe::step_seconds);
        }
        probe.play(seconds);
        return probe.faults;
    }

    const Character& character_;
    const CheckOptions& options_;
    Workspace workspace_;
};

}  // namespace

Sweeps sweep_motion(const Character& character, const CheckOptions& options) {
    const GraphSpec& graph = character.description().graph;
    if (graph.layers.empty()) return {};
    const NodeSpec& root = graph.layers.front().root;
    const bool is_machine = root.kind() == NodeKind::machine;
    const std::span states = is_machine ? std::span(root.children) : std::span(&root, 1);

    std::vector<std::pair<const NodeSpec*, const TransitionSpec*>> ways;
    for (const TransitionSpec& transition : root.transitions()) {
        for (const NodeSpec* from : states_left_by(root, transition, ways.size())) ways.emplace_back(from, &transition);
    }

    Sweeps sweeps{std::vector<SweepResult>(states.size()), std::vector<SweepResult>(ways.size())};
    const std::size_t count = states.size() + ways.size();
    std::mutex telling;
    std::size_t done = 0;
    const auto tell_progress = [&] {
        const std::lock_guard lock(telling);
        if (options.progress) options.progress(static_cast<float>(++done) / static_cast<float>(count));
    };
    for_each_in_parallel(states.size(), [&](std::size_t state) {
        sweeps.states[state] = Sweeper(character, options).sweep_state(root, states[state]);
        tell_progress();
    });
    float steady = gravity;
    for (const SweepResult& state : sweeps.states) steady = std::max(steady, state.steady);
    for_each_in_parallel(ways.size(), [&](std::size_t way) {
        sweeps.transitions[way] =
            Sweeper(character, options).sweep_transition(root, *ways[way].first, *ways[way].second, steady);
        tell_progress();
    });
    return sweeps;
}

}  // namespace sinew
