#include "graph/matching/database.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/failure.h"
#include "graph/nodes/nodes.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

constexpr float shortest_play = 0.25f;  // Seconds that are left of a take, before its margin, when it is entered.
constexpr float latest_entry = 0.3f;    // Seconds into a take that plays through.

const MatchingWeights& checked(const MatchingWeights& weights, const Origin& origin) {
    MatchingWeights::fields([&](const char* name, auto member, const char*) {
        require_within(weights.*member, 0.0f, 100.0f, name, origin);
    });
    if (weights.path + weights.facing == 0.0f)
        raise_error(SpecError(origin, "the weights of path and facing are both 0, so nothing could steer the takes"));
    return weights;
}

glm::vec2 range_in(const TakeSpec& spec, const Clip& clip, const Origin& origin) {
    constexpr float rounding = 0.01f;
    const glm::vec2 range = spec.range.value_or(glm::vec2(0.0f, clip.duration));
    if (!(range.x >= 0.0f && range.y <= clip.duration + rounding))
        raise_error(SpecError(origin, "the take's range is not within the clip \"" + clip.name + "\""));
    if (!(range.y - range.x >= shortest_play + take_margin))
        raise_error(SpecError(origin, "the take \"" + clip.name + "\" is too short to match: it needs half a second"));
    if (clip.footwork.empty())
        raise_error(SpecError(origin, "the clip \"" + clip.name + "\" cannot be matched: that needs a body with legs"));
    return glm::min(range, clip.duration);
}

}  // namespace

PoseRange Take::poses_within(float from, float to) const noexcept {
    const auto pose_at = [this](float time) {
        return std::clamp(poses.first + static_cast<int>(std::ceil((time - range.x) / step)), poses.first, poses.end);
    };
    return {pose_at(from), pose_at(to)};
}

Match Pool::best_for(const Query& query, float ceiling, PoseRange skipped) const noexcept {
    const Match plain = tree.nearest(query.plain, ceiling, skipped);
    if (query.steering_cost >= plain.cost) return plain;
    const Match straight = tree.nearest(query.straight, plain.cost - query.steering_cost, skipped);
    return straight.pose < 0 ? plain : Match{straight.pose, straight.cost + query.steering_cost};
}

Database::Database(const MatchingNodeSpec& spec, Compiler& compiler, const Place& place, Slot<PlayerState> clock)
    : scales(checked(spec.weights, *place.origin), std::max(compiler.description.body.hip_height, 1e-4f)), pools(1) {
    std::map<int, int> players;  // By clip.
    std::vector<std::vector<Features>> poses(1);
    for (const TakeSpec& each : spec.takes) {
        const Origin& origin = each.origin.line != 0 ? each.origin : *place.origin;
        const int index = compiler.clip(each.clip, origin);
        const Clip& clip = compiler.description.clips[index];
        if (!players.contains(index)) players[index] = add_take_player(index, clock, compiler, place);
        const auto pool = static_cast<int>(std::ranges::find(pools, each.tag, &Pool::tag) - pools.begin());
        if (pool == std::ssize(pools)) {
            pools.push_back({each.tag, compiler.parameter(each.tag, origin)});
            poses.emplace_back();
        }

        Take take{&clip, players[index], pool, range_in(each, clip, origin)};
        take.step = std::max(clip.duration / static_cast<float>(std::max<std::size_t>(clip.footwork.size() - 1, 1)),
                             1.0f / 120.0f);
        float entries = take.range.y - take.range.x - take_margin - shortest_play;
        if (pools[pool].plays_through()) entries = std::min(entries, latest_entry);
        take.poses.first = static_cast<int>(poses[pool].size());
        take.poses.end = take.poses.first + 1 + static_cast<int>(entries / take.step);
        if ((compiler.graph.matched_poses += take.poses.end - take.poses.first) > limits::matched_poses)
            raise_error(SpecError(origin, "the limit is " + std::to_string(limits::matched_poses) + " poses to match"));
        for (int pose = take.poses.first; pose < take.poses.end; ++pose) {
            const Features& features = poses[pool].emplace_back(scales(clip, take.time_of(pose)));
            if (!(cost_between(features, {}) < 1e12f))
                raise_error(
                    SpecError(origin, "the clip \"" + clip.name + "\" moves too far or too fast to be matched"));
        }
        pools[pool].takes.push_back(static_cast<int>(takes.size()));
        takes.push_back(take);
    }
    if (pools[0].takes.empty()) raise_error(SpecError(*place.origin, "a matching node needs a take with no tag"));
    for (std::size_t pool = 0; pool < pools.size(); ++pool) pools[pool].tree = FeatureTree(poses[pool]);
}

int Database::take_with(int pool, int pose) const noexcept {
    return *std::ranges::upper_bound(pools[pool].takes, pose, {}, [this](int take) { return takes[take].poses.end; });
}

}  // namespace sinew
