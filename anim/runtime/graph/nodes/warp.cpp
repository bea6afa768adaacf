#include <algorithm>
#include <optional>
#include <utility>

#include "core/failure.h"
#include "graph/blend_space.h"
#include "graph/nodes/nodes.h"
#include "graph/pose_features.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

// People change their stride far more than their cadence.
constexpr float slowest_cadence = 0.85f;
constexpr float longest_stride = 1.2f;
constexpr float fastest_cadence = 8.0f;
constexpr float min_vigour = 0.62f;  ///< The gait's weight against standing, when it steps on the spot.
// Shares of the slowest gait's speed below which it gives way to standing.
constexpr float stepping_fade = 0.05f;
constexpr float sidestep_fade = 0.35f;

// Strides from the leading foot's landing.
constexpr float latest_push_off = 0.1f;
constexpr float touch_down_phase = -0.04f;

constexpr float half_a_start = 0.15f;  // Seconds.

/// The phase from which a gait's planted foot passes under the hips half way through a start. From any later, the fade
/// would drag that foot backwards.
float push_off_phase(const ClipPlayer& gait) {
    if (gait.clip->footwork.empty() || !gait.steady_velocity) return latest_push_off;
    const auto is_ahead = [&](float phase) {
        const FootworkKey place = features_at(*gait.clip, gait.time_at_phase(phase).in_clip).place;
        return glm::dot(place.left - place.hips, *gait.steady_velocity) > 0.0f;
    };
    float phase = touch_down_phase;
    while (phase < latest_push_off && is_ahead(phase + half_a_start / gait.period)) phase += 0.01f;
    return std::min(phase, latest_push_off);
}

/// A blend of gaits by speed. Past either end it changes the length of the steps more than their rate.
class WarpNode final : public Node {
public:
    WarpNode(const NodeSpec& spec, Compiler& compiler, const Place& place)
        : graph_(compiler.graph),
          hip_height_(compiler.description.body.hip_height),
          is_fresh_(compiler.layout.add_kept<bool>(place.id + "#fresh")) {
        const auto& settings = std::get<BlendNodeSpec>(spec.settings);
        turns_ = settings.warp == Warping::direction;
        x_ = compile_input(settings.x, "x", compiler, place);
        if (turns_) y_ = compile_input(settings.y, "y", compiler, place);
        const std::size_t first_player = graph_.players.size();
        compile_children(spec, compiler, place);
        for (const ClipPlayer& player : std::span(graph_.players).subspan(first_player)) {
            if (!player.has_feet) continue;
            push_offs_.push_back({glm::length(player.clip->velocity()), push_off_phase(player)});
            group_ = player.group;
        }

        std::vector<glm::vec2> speeds;
        for (int index = 0; index < child_count(); ++index) {
            const Travel travel = child(index).travel();
            const float speed = glm::length(travel.velocity);
            require_within(speed, 0.0f, largest_number, "a speed", *place.origin);
            points_.emplace_back(speed, 0.0f);
            if (speed < 0.02f * hip_height_) {
                still_ = index;
                continue;
            }
            heading_ = std::atan2(travel.velocity.x, travel.velocity.y);
            gaits_.push_back(index);
            speeds.emplace_back(speed, 0.0f);
            frequencies_.push_back(travel.period > 0.0f ? 1.0f / travel.period : 0.0f);
        }
        if (gaits_.empty()) raise_error(SpecError(*place.origin, "a blend that warps needs a clip that travels"));
        line_.emplace(speeds);
        decides_ = compiler.graph.warps = true;
    }

    void enter(State state, float fade) const noexcept override {
        Node::enter(state, fade);
        state[is_fresh_] = true;
    }

    /// From standing, the rear foot leaves at once; from the air, the front one lands.
    void decide(State state, Decisions& decisions) const noexcept override {
        Node::decide(state, decisions);
        if (!std::exchange(state[is_fresh_], false) || group_ < 0 || is_in_play(graph_, state, group_)) return;
        const std::optional<PoseFeatures> now = present_features(graph_, state);
        if (!now) return;
        const glm::vec3 apart = now->place.left - now->place.right;
        const bool left_leads = FloorTurn(heading_).undo({apart.x, apart.z}).y >= 0.0f;
        const bool is_in_air = std::max(now->place.left.y, now->place.right.y) > 0.25f * hip_height_;
        const auto unlike = [speed = speed_of(state)](PushOff gait) { return std::abs(gait.speed - speed); };
        const float phase = is_in_air ? touch_down_phase : std::ranges::min(push_offs_, {}, unlike).phase;
        skip_to_phase(graph_, state, group_, (left_leads ? 0.0f : 0.5f) + phase);
    }

    [[gnu::flatten]] void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        Solution found = solve(state);
        Share stepping = share.times(found.vigour);
        stepping.rate *= found.cadence;
        stepping.warp = found.warp;
        for (const auto& entry : found.gaits.all())
            child(gaits_[entry.point]).weigh(state, stepping.times(entry.weight), plan);
        if (found.vigour < 1.0f) child(still_).weigh(state, share.times(1.0f - found.vigour), plan);
    }

    [[nodiscard]] float child_weight(State state, int index) const noexcept override {
        Solution found = solve(state);
        for (const auto& entry : found.gaits.all()) {
            if (gaits_[entry.point] == index) return found.vigour * entry.weight;
        }
        return index == still_ ? 1.0f - found.vigour : 0.0f;
    }

    [[nodiscard]] Playhead progress(State state) const noexcept override {
        const auto apart = [this, speed = speed_of(state)](int gait) { return std::abs(points_[gait].x - speed); };
        return child(std::ranges::min(gaits_, {}, apart)).progress(state);
    }

    [[nodiscard]] Travel travel() const noexcept override { return child(gaits_.front()).travel(); }

    void describe(State state, BlendView& view) const override {
        Node::describe(state, view);
        view.query = {speed_of(state), 0.0f};
        view.points = points_;
    }

private:
    struct PushOff {
        float speed;
        float phase;
    };

    struct Solution {
        PointWeights gaits;
        float vigour = 1.0f;
        float cadence = 1.0f;
        Warp warp;
    };

    [[nodiscard]] float speed_of(State state) const noexcept {
        return turns_ ? glm::length(glm::vec2(x_.get(state), y_.get(state))) : std::max(x_.get(state), 0.0f);
    }

    [[nodiscard]] Solution solve(State state) const noexcept {
        const float speed = speed_of(state);
        Solution found{line_->weigh({speed, 0.0f})};
        found.gaits.go_by_stride(frequencies_);
        found.gaits.drop_crumbs();
        if (turns_) {
            // Near a standstill the direction is noise, and it eases back to the clips' own.
            const glm::vec2 own = FloorTurn(heading_).undo({x_.get(state), y_.get(state)});
            found.warp.direction =
                std::atan2(own.x, std::abs(own.y) + 1e-3f * hip_height_) * smooth_step(0.0f, 0.3f * hip_height_, speed);
        }
        const float pace = line_->overshoot({speed, 0.0f});
        if (std::abs(pace - 1.0f) < 1e-4f) return found;
        if (pace > 1.0f) {
            found.warp.stride = soft_limit(std::sqrt(pace), 0.5f * (1.0f + longest_stride), longest_stride);
            found.cadence = std::min(pace / found.warp.stride, fastest_cadence);
            return found;
        }
        found.cadence = glm::mix(slowest_cadence, 1.0f, pace);
        const float stride = pace / found.cadence;
        if (still_ >= 0) {
            // The gaits never quite leave the plan, or their phase would stop short of an exit time.
            found.vigour = glm::mix(min_vigour, 1.0f, smooth_step(0.0f, 0.85f, stride)) *
                           std::clamp(pace / (turns_ ? sidestep_fade : stepping_fade), 1e-3f, 1.0f);
        }
        found.warp.stride = stride / found.vigour;
        return found;
    }

    const Graph& graph_;
    float hip_height_;
    Slot<bool> is_fresh_;
    NodeInput x_;
    NodeInput y_;
    bool turns_ = false;
    float heading_ = 0.0f;  ///< Of the gaits' travel.
    int still_ = -1;
    int group_ = -1;
    std::vector<PushOff> push_offs_;
    std::vector<int> gaits_;  ///< The child at each of the line's points.
    std::vector<float> frequencies_;
    std::optional<LineSpace> line_;
    std::vector<glm::vec2> points_;  ///< By child.
};

}  // namespace

std::unique_ptr<Node> make_warp_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    if (spec.kind() != NodeKind::blend1d || !std::get<BlendNodeSpec>(spec.settings).by_velocity)
        raise_error(SpecError(*place.origin, "only a blend1d with by_velocity can warp"));
    return std::make_unique<WarpNode>(spec, compiler, place);
}

}  // namespace sinew
