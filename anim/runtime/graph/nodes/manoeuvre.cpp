#include "sinew/manoeuvre.h"

#include <algorithm>

#include "core/failure.h"
#include "graph/nodes/fades.h"
#include "graph/nodes/nodes.h"
#include "graph/pose_features.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

using Move = Manoeuvre::Kind;

constexpr float entry_step = 1.0f / 30.0f;  // Seconds between the times that are tried.
constexpr float speed_slack = 0.35f;        // Of the faster of two speeds that count as the same.
constexpr float max_turn_stretch = 0.4f;
constexpr float max_travel_stretch = 0.3f;
constexpr float max_steering = glm::radians(60.0f);  // That a host may add to a clip which goes straight.

// Costs are squared hip heights.
constexpr float max_mismatch = 0.2f;  // For a start or a stop; a body in the air is further from any.
constexpr float delay_cost = 0.06f;   // For each second until a clip has made half of its change.

class ManoeuvreNode final : public Node {
public:
    ManoeuvreNode(const NodeSpec& spec, Compiler& compiler, const Place& place)
        : graph_(compiler.graph),
          hip_height_(compiler.description.body.hip_height),
          now_(compiler.layout.add_kept<Now>(id_of(spec, place))),
          fades_(compiler.layout, id_of(spec, place), static_cast<int>(spec.children.size())) {
        const auto& settings = std::get<ManoeuvreNodeSpec>(spec.settings);
        require_within(fade_ = settings.fade, 0.01f, 10.0f, "fade", *place.origin);
        speed_ = compile_input(settings.speed, "speed", compiler, place);
        turn_ = compile_input(settings.turn, "turn", compiler, place);
        distance_ = compile_input(settings.distance, "distance", compiler, place);
        compile_children(spec, compiler, place);
        // Each child after the first is one clip, so theirs are the last players.
        for (int index = 1; index < child_count(); ++index) {
            const int own = static_cast<int>(graph_.players.size()) - child_count() + index;
            if (spec.children[index].kind() != NodeKind::clip || own < 0 || graph_.players[own].loops != 1 ||
                graph_.players[own].drive != ClipPlayer::Drive::local) {
                raise_error(
                    SpecError(*place.origin, "\"" + label_of(spec.children[index]) +
                                                 "\" cannot be a manoeuvre: it must be a clip that plays once"));
            }
            options_.push_back({measure_manoeuvre(*graph_.players[own].clip, hip_height_), own});
        }
        advances_ = decides_ = true;
    }

    void enter(State state, float fade) const noexcept override {
        if (fade == 0.0f) {
            Node::enter(state, 0.0f);
            fades_.jump_to(state, 0);
            state[now_] = {.is_unseen = true};
        } else {
            child(0).enter(state, fade);
            if (const int current = state[now_].current; current > 0)
                played(state, options_[current - 1]).is_interrupted = false;
        }
        state[now_].is_fresh = true;
    }

    void decide(State state, Decisions& decisions) const noexcept override {
        Now& now = state[now_];
        child(0).decide(state, decisions);
        if (now.current > 0 && !keeps_playing(state, decisions)) hand_over(state);
        if (now.current == 0) choose(state);
        now.is_fresh = now.is_unseen = false;
        // A turn that no clip suits may yet suit one as the speed changes.
        decisions.is_waiting |= now.current > 0 || std::abs(wished_turn(state)) > 0.1f;
    }

    bool advance(State state, float seconds, bool is_current) const noexcept override {
        const bool is_changing = Node::advance(state, seconds, is_current);
        return (fades_.is_running(state) && fades_.advance(state, seconds)) || is_changing;
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        if (!fades_.is_running(state)) return child(state[now_].current).weigh(state, share, plan);
        fades_.for_each_involved(state, [&](int index) {
            if (const float weight = fades_.weight(state, index); weight > 0.0f)
                child(index).weigh(state, share.times(weight), plan);
        });
    }

    [[nodiscard]] bool steers(State state) const noexcept override {
        if (const int current = state[now_].current; current > 0)
            return std::abs(turn_left(state, options_[current - 1])) > glm::radians(8.0f);
        return std::ranges::any_of(options_, [&](const Option& each) { return each.turns() && suits(state, each); });
    }

    [[nodiscard]] float child_weight(State state, int index) const noexcept override {
        return fades_.weight(state, index);
    }

private:
    struct Now {
        std::int32_t current;
        bool is_fresh;   ///< It has been entered, and has not yet decided.
        bool is_unseen;  ///< And it is not on screen, so there is nothing to fade from.
        Padding<2> padding{};
    };

    struct Option : Manoeuvre {
        int player;

        [[nodiscard]] bool turns() const noexcept { return std::abs(turn) > glm::radians(50.0f); }
    };

    [[nodiscard]] static std::string id_of(const NodeSpec& spec, const Place& place) {
        std::string id = place.id + "#manoeuvre";
        for (const NodeSpec& each : spec.children) id += "|" + each.clip();
        return id;
    }

    [[nodiscard]] const Clip& clip_of(const Option& option) const noexcept {
        return *graph_.players[option.player].clip;
    }
    [[nodiscard]] PlayerState& played(State state, const Option& option) const noexcept {
        return state[graph_.players[option.player].state];
    }
    [[nodiscard]] Placement root_of(State state, const Option& option) const noexcept {
        return clip_of(option).root_at(static_cast<float>(played(state, option).clock));
    }
    [[nodiscard]] float turn_left(State state, const Option& option) const noexcept {
        return option.turns() ? option.turn - root_of(state, option).heading : 0.0f;
    }
    [[nodiscard]] float wished_turn(State state) const noexcept { return glm::radians(turn_.goal(state)); }

    /// The wished turn, taken the way round that is nearer to `turn`.
    [[nodiscard]] float wished_turn_near(State state, float turn) const noexcept {
        return turn + wrap_angle(wished_turn(state) - turn);
    }

    [[nodiscard]] bool is_near(float speed, float other) const noexcept {
        return std::abs(speed - other) <= speed_slack * std::max({speed, other, 0.5f * hip_height_});
    }

    [[nodiscard]] bool suits(State state, const Option& option) const noexcept {
        if (option.kind == Move::none || clip_of(option).footwork.empty() ||
            !is_near(speed_.goal(state), option.speed_after))
            return false;
        const float speed = glm::length(state[header_slot].velocity);
        if (option.turns()) {
            return is_near(speed, option.speed_before) && std::abs(wished_turn(state)) > 0.5f * std::abs(option.turn) &&
                   std::abs(wished_turn_near(state, option.turn) / option.turn - 1.0f) <= max_turn_stretch;
        }
        if (!state[now_].is_fresh || std::abs(wished_turn(state)) > max_steering) return false;
        return option.kind == Move::stop ? speed > 0.45f * option.speed_before : speed < 0.5f * option.speed_after;
    }

    /// Metres from where the clip's root is at `time` to where it ends.
    [[nodiscard]] float distance_left(const Option& option, float time) const noexcept {
        return glm::distance(clip_of(option).root_at(time).position, clip_of(option).root_track.back().position);
    }

    void choose(State state) const noexcept {
        int best = 0;
        float best_time = 0.0f;
        float least = std::numeric_limits<float>::max();
        std::optional<PoseFeatures> features;
        for (int index = 1; index < child_count(); ++index) {
            const Option& option = options_[index - 1];
            // To start again what is still on screen would jolt.
            if (fades_.involves(state, index)) continue;
            if (!suits(state, option) || (!features && !(features = present_features(graph_, state)))) continue;
            const float misturn = option.turns() ? wished_turn_near(state, option.turn) - option.turn : 0.0f;
            const float distance = option.kind == Move::stop ? distance_.goal(state) : 0.0f;
            for (int step = 0; entry_step * static_cast<float>(step) <= option.last_entry; ++step) {
                const float time = entry_step * static_cast<float>(step);
                const float misfit =
                    mismatch(*features, features_at(clip_of(option), time)) / (hip_height_ * hip_height_);
                if (!option.turns() && misfit > max_mismatch * std::max(1.0f, option.speed_before / hip_height_))
                    continue;
                const float miss = distance > 0.0f ? (distance_left(option, time) - distance) / hip_height_ : 0.0f;
                const float cost = misfit + misturn * misturn + miss * miss + delay_cost * (option.middle - time);
                if (cost < least) std::tie(least, best, best_time) = std::tuple(cost, index, time);
            }
        }
        if (best == 0) return;
        child(best).enter(state, 0.0f);
        played(state, options_[best - 1]).clock = best_time;
        state[now_].is_unseen ? fades_.jump_to(state, best) : fades_.fade_to(state, best, fade_, Curve::ease_in_out);
        state[now_].current = best;
        stretch(state, options_[best - 1]);
    }

    /// Scales what is left of the clip's root motion, so that it ends at the wished heading or place.
    void stretch(State state, const Option& option) const noexcept {
        PlayerState& own = played(state, option);
        if (const float left = turn_left(state, option); std::abs(left) > glm::radians(15.0f))
            own.extra_turn =
                std::clamp(wished_turn_near(state, left) / left - 1.0f, -max_turn_stretch, max_turn_stretch);
        const float left = distance_left(option, static_cast<float>(own.clock));
        if (option.kind == Move::stop && distance_.goal(state) > 0.0f && left > 0.1f * hip_height_)
            own.extra_travel = std::clamp(distance_.goal(state) / left - 1.0f, -max_travel_stretch, max_travel_stretch);
    }

    [[nodiscard]] bool keeps_playing(State state, Decisions& decisions) const noexcept {
        const Option& option = options_[state[now_].current - 1];
        const double wait = std::min(option.exit, clip_of(option).duration - fade_) - played(state, option).clock;
        const float left = turn_left(state, option) * (1.0f + played(state, option).extra_turn);
        const bool is_still_wanted = is_near(speed_.goal(state), option.speed_after) &&
                                     std::abs(wrap_angle(wished_turn(state) - left)) <= 1.25f * max_steering;
        if (wait <= 1e-6 || !is_still_wanted) return false;
        decisions.horizon = std::min(decisions.horizon, wait);
        stretch(state, option);
        return true;
    }

    /// Back to the first child, with its gait in step.
    void hand_over(State state) const noexcept {
        constexpr int phases = 32;
        state[now_].current = 0;
        fades_.fade_to(state, 0, fade_, Curve::ease_in_out);
        const int heaviest = child(0).progress(state).player;
        const std::optional<PoseFeatures> features = present_features(graph_, state);
        if (heaviest < 0 || !features) return;
        const ClipPlayer& gait = graph_.players[heaviest];
        if (gait.drive != ClipPlayer::Drive::synced || gait.clip->footwork.empty() ||
            is_in_play(graph_, state, gait.group))
            return;
        std::pair best(std::numeric_limits<float>::max(), 0.0f);
        for (int step = 0; step < phases; ++step) {
            const float phase = static_cast<float>(step) / phases;
            const PoseFeatures own = features_at(*gait.clip, gait.time_at_phase(phase).in_clip, gait.rate.get(state));
            best = std::min(best, {mismatch(*features, own), phase});
        }
        skip_to_phase(graph_, state, gait.group, best.second);
    }

    const Graph& graph_;
    float hip_height_;
    Slot<Now> now_;
    Fades fades_;
    float fade_ = 0.0f;
    NodeInput speed_;
    NodeInput turn_;
    NodeInput distance_;
    std::vector<Option> options_;  ///< By child, without the first.
};

}  // namespace

std::unique_ptr<Node> make_manoeuvre_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    return std::make_unique<ManoeuvreNode>(spec, compiler, place);
}

}  // namespace sinew
