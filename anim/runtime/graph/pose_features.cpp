#include "graph/pose_features.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr std::array footwork_parts{&FootworkKey::left, &FootworkKey::right, &FootworkKey::hips};
constexpr float moment = 0.1f;  // Seconds; about half of a fade.

FootworkKey footwork_at(const Clip& clip, float time) {
    const auto [key, next, fraction] = frame_position(time, clip.duration, static_cast<int>(clip.footwork.size()));
    FootworkKey blended;
    for (const auto part : footwork_parts)
        blended.*part = glm::mix(clip.footwork[key].*part, clip.footwork[next].*part, fraction);
    return blended;
}

}  // namespace

PoseFeatures features_at(const Clip& clip, float time, float rate) noexcept {
    constexpr float half_span = 1.0f / 30.0f;
    const float from = std::clamp(time - half_span, 0.0f, clip.duration);
    const float to = std::clamp(time + half_span, 0.0f, clip.duration);
    PoseFeatures features{footwork_at(clip, time)};
    if (!(to > from)) return features;
    const Placement now = inverse(clip.root_at(time));
    const FootworkKey before = footwork_at(clip, from);
    const FootworkKey after = footwork_at(clip, to);
    const Affine now_from_before = to_affine(now * clip.root_at(from));
    const Affine now_from_after = to_affine(now * clip.root_at(to));
    for (const auto part : footwork_parts) {
        features.velocity.*part =
            (transform_point(now_from_after, after.*part) - transform_point(now_from_before, before.*part)) *
            (rate / (to - from));
    }
    return features;
}

std::optional<PoseFeatures> present_features(const Graph& graph, State state) noexcept {
    PoseFeatures sum;
    float total = 0.0f;
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op != Op::clip || !(step.share.motion > 0.0f)) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (player.clip->footwork.empty()) continue;
        const float rate = step.voice != 0 ? 1.0f : step.share.rate * step.share.warp.stride * player.rate.get(state);
        const PoseFeatures own = features_at(*player.clip, step.time, rate);
        for (const auto part : footwork_parts) {
            sum.place.*part += step.share.motion * own.place.*part;
            sum.velocity.*part += step.share.motion * own.velocity.*part;
        }
        total += step.share.motion;
    }
    if (total < 0.5f) return std::nullopt;
    for (const auto part : footwork_parts) {
        sum.place.*part /= total;
        sum.velocity.*part /= total;
    }
    return sum;
}

float mismatch(const PoseFeatures& first, const PoseFeatures& second) noexcept {
    float sum = 0.0f;
    for (const auto part : footwork_parts) {
        const glm::vec3 apart = first.place.*part - second.place.*part;
        const glm::vec3 parting = moment * (first.velocity.*part - second.velocity.*part);
        sum += glm::dot(apart, apart) + glm::dot(parting, parting);
    }
    return sum;
}

bool is_in_play(const Graph& graph, State state, int group) noexcept {
    return std::ranges::any_of(graph.steps(state), [&](const PlanStep& step) {
        return step.op == Op::clip && step.share.presence > 0.0f && graph.players[step.index].group == group;
    });
}

void skip_to_phase(const Graph& graph, State state, int group, float phase) noexcept {
    double& now = state[graph.groups[group].state].phase;
    now = std::ceil(now - phase) + phase;
}

}  // namespace sinew
