#include "graph/matching/matching_node.h"

#include <algorithm>
#include <utility>

#include "sinew/maths.h"

namespace sinew {
namespace {

// A jump must save this share of the cost of playing on, and this much more, or takes would flicker.
constexpr float least_saving = 0.2f;
constexpr float jump_cost = 0.6f;

// Seconds.
constexpr float shortest_stay = 0.3f;  // Unless the wish changes.
constexpr float slow_stay = 1.0f;
constexpr float shortest_hasty_stay = 0.1f;
constexpr float just_played = 0.6f;  // Going back less far would replay one moment for ever.
constexpr float about_to_play = 0.3f;
constexpr float longest_stop = 1.6f;
constexpr float steering_seconds = 0.45f;
constexpr float trimming_seconds = 0.1f;
constexpr float momentum_seconds = 0.1f;
constexpr float longest_decision = 1.0f / 56.0f;

// In hip heights, and those a second.
constexpr float leash = 0.2f;
constexpr float standing_speed = 0.2f;

constexpr float slowest_rate = 0.85f;
constexpr float fastest_rate_of_take = 1.25f;
constexpr float most_drift = 0.06f;  // Of the speed.
constexpr float settled_turn = glm::radians(4.0f);

const MatchingNodeSpec& settings_of(const NodeSpec& spec) {
    return std::get<MatchingNodeSpec>(spec.settings);
}

/// State that is kept by index is carried over only while the takes are the same.
std::string id_with_takes(const NodeSpec& spec, const Place& place) {
    std::string id = place.id + "#matching";
    for (const TakeSpec& take : settings_of(spec).takes) id += "|" + take.clip + "/" + take.tag;
    return id;
}

glm::vec2 flat(const glm::vec3& vector) {
    return {vector.x, vector.z};
}

/// Of its first two steps, from where the body is.
float length_of(const Course& course) {
    return glm::length(course[1].position) + glm::distance(course[1].position, course[2].position);
}

glm::vec2 root_velocity(const Clip& clip, float time) {
    constexpr float moment = 1.0f / 30.0f;
    return flat((inverse(clip.root_at(time)) * clip.root_at(time + moment)).position) / moment;
}

}  // namespace

MatchingNode::MatchingNode(const NodeSpec& spec, Compiler& compiler, const Place& place)
    : graph_(compiler.graph),
      hip_height_(std::max(compiler.description.body.hip_height, 1e-4f)),
      interval_(settings_of(spec).interval),
      blend_(settings_of(spec).blend),
      now_(compiler.layout.add_kept<Now>(id_with_takes(spec, place))),
      clock_(compiler.layout.add_kept<PlayerState>(id_with_takes(spec, place) + "#clock")),
      nudge_(compiler.layout.add_kept<Nudge>(id_with_takes(spec, place) + "#nudge")),
      database_(settings_of(spec), compiler, place, clock_),
      history_(static_cast<int>(graph_.histories.size())) {
    const MatchingNodeSpec& settings = settings_of(spec);
    require_within(interval_, 0.01f, 10.0f, "interval", *place.origin);
    require_within(blend_, 0.01f, 2.0f, "blend", *place.origin);
    speed_ = compiler.input(settings.speed, place.id + "#speed", *place.origin);
    turn_ = compiler.input(settings.turn, place.id + "#turn", *place.origin);
    turn_rate_ = compiler.input(settings.turn_rate, place.id + "#turn_rate", *place.origin);
    distance_ = compiler.input(settings.distance, place.id + "#distance", *place.origin);

    Graph& graph = compiler.graph;
    for (const Take& take : database_.takes) graph.players[take.player].nudge = nudge_;
    graph.histories.emplace_back(compiler.layout, place.id + "#matching", compiler.description);
    graph.max_steps += 4;
    if (!graph.given_course) graph.given_course = compiler.layout.add_kept<GivenCourse>("course");
    decides_ = true;
}

Asked MatchingNode::asked(State state) const noexcept {
    constexpr float fastest = 100.0f;  // Hip heights, or radians, a second. It keeps every cost finite.
    return {std::clamp(speed_.goal(state), 0.0f, fastest * hip_height_), glm::radians(turn_.goal(state)),
            std::clamp(glm::radians(turn_rate_.goal(state)), -fastest, fastest), distance_.goal(state)};
}

const GivenCourse* MatchingNode::given_course(State state) const noexcept {
    const GivenCourse* given = graph_.given_course ? state.at(*graph_.given_course) : nullptr;
    return given && given->until > state[header_slot].age ? given : nullptr;
}

Course MatchingNode::wished_course(State state) const noexcept {
    const GivenCourse* given = given_course(state);
    return given ? given->course : state[now_].wish.predict(asked(state));
}

int MatchingNode::wished_pool(State state) const noexcept {
    if (state[now_].triggered != 0) return state[now_].triggered;
    for (int pool = 1; pool < std::ssize(database_.pools); ++pool) {
        const std::optional<Parameter>& tag = database_.pools[pool].parameter;
        if (tag && state[tag->value] > 0.5f) return pool;
    }
    return 0;
}

bool MatchingNode::is_asked_to_stand(State state) const noexcept {
    const Asked wanted = asked(state);
    return wanted.speed < 0.02f * hip_height_ && std::abs(wanted.turn) < settled_turn &&
           std::abs(wanted.turn_rate) < settled_turn && !database_.pools[wished_pool(state)].plays_through();
}

void MatchingNode::enter(State state, float fade) const noexcept {
    Now& now = state[now_];
    if (fade == 0.0f) {
        now = {.is_unseen = true};
        state[nudge_] = {};
        play(state, 0, 0);
        if (graph_.journal) graph_.journal->cancel(graph_, state, history_);
    }
    now.is_fresh = true;
}

/// Takes over from whatever is on screen.
void MatchingNode::start(State state) const noexcept {
    Now& now = state[now_];
    now.wish = {.velocity = state[header_slot].velocity};
    now.wish.advance(asked(state), 0.0f, {}, 0.0f, 0.0f);
    now.since_asked = 0.0f;
    now.since_jump = slow_stay;
    now.has_stopped = false;
    if (!now.is_unseen) return;
    const int pool = wished_pool(state);
    const PoseFeatures standing{.place = database_.takes[0].clip->footwork[0]};
    const Course wished = wished_course(state);
    const Query query(database_.scales, present_features(graph_, state).value_or(standing), wished);
    play(state, pool, std::max(database_.pools[pool].best_for(query).pose, 0));
    now.since_jump = 0.0f;
    now.searched_for = asked(state);
    fit(state, wished);
}

void MatchingNode::follow(State state, float seconds) const noexcept {
    const Header& header = state[header_slot];
    Now& now = state[now_];
    now.wish.advance(asked(state), seconds, header.velocity * seconds, header.turn_rate * seconds, leash * hip_height_);
    now.since_search += seconds;
    now.since_jump += seconds;
    now.since_asked = is_asked_to_stand(state) ? now.since_asked + seconds : 0.0f;

    const float eased = -std::expm1(-seconds / trimming_seconds);
    now.trim = {glm::mix(now.trim.rate, now.wanted_trim.rate, eased),
                glm::mix(now.trim.turn_rate, now.wanted_trim.turn_rate, eased),
                glm::mix(now.trim.drift, now.wanted_trim.drift, eased)};
    now.momentum *= std::exp(-seconds / momentum_seconds);
}

bool MatchingNode::is_due(State state) const noexcept {
    const Now& now = state[now_];
    const Asked wanted = asked(state);
    const bool has_changed = std::abs(wanted.speed - now.searched_for.speed) > 0.3f * hip_height_ ||
                             std::abs(wanted.turn) > std::abs(now.searched_for.turn) + 0.4f ||
                             wished_pool(state) != database_.takes[now.take].pool;
    return now.since_search >= 0.999f * interval_ || (has_changed && now.since_jump >= shortest_hasty_stay);
}

void MatchingNode::decide(State state, Decisions& decisions) const noexcept {
    Now& now = state[now_];
    const double age = state[header_slot].age;
    const auto seconds = static_cast<float>(std::min(age - std::exchange(now.age, age), 0.1));
    now.is_fresh ? start(state) : follow(state, seconds);
    if (const int pool = wished_pool(state); database_.pools[pool].plays_through()) now.triggered = pool;
    if (!now.is_unseen && (now.is_fresh || is_due(state))) search(state);
    now.is_fresh = now.is_unseen = false;
    state[nudge_] = {now.trim.drift + now.momentum, now.trim.turn_rate};
    decisions.horizon = std::min<double>(decisions.horizon, longest_decision);
    decisions.is_waiting = true;
}

void MatchingNode::search(State state) const noexcept {
    Now& now = state[now_];
    const Take& take = database_.takes[now.take];
    const float played = time(state);
    const bool is_spent = played >= take.range.y - take_margin || played < take.range.x - take_margin;
    if (is_spent && take.pool == now.triggered) now.triggered = 0;
    const int pool = wished_pool(state);
    const bool is_hasty = now.since_search < 0.999f * interval_;
    const bool must_leave = is_spent || pool != take.pool;
    // A slow body is getting ready for what its take does next. Jumping to another such moment would go on for ever.
    const float stay = glm::mix(
        slow_stay, shortest_stay,
        smooth_step(0.2f, 0.5f, std::max(glm::length(state[header_slot].velocity), asked(state).speed) / hip_height_));
    const bool stays = database_.pools[pool].plays_through() || (now.has_stopped && now.since_asked > 0.0f) ||
                       (now.since_jump < stay && !is_hasty);

    const Course wished = wished_course(state);
    if (must_leave || !stays) {
        const PoseFeatures pose = features_at(*take.clip, played);
        const Query query(database_.scales, pose, wished);
        const Pool& searched = database_.pools[pool];
        const float playing_on = query.cost_of(database_.scales(pose, course_of(*take.clip, played)));
        const Match best = must_leave
                               ? searched.best_for(query)
                               : searched.best_for(query, (1.0f - least_saving) * playing_on - jump_cost,
                                                   take.poses_within(played - just_played, played + about_to_play));
        if (best.pose >= 0) jump(state, pool, best.pose, query.plain);
    }
    now.since_search = 0.0f;
    now.searched_for = asked(state);
    fit(state, wished);
}

void MatchingNode::jump(State state, int pool, int pose, const Features& query) const noexcept {
    Now& now = state[now_];
    const Take& next = database_.takes[database_.take_with(pool, pose)];
    // The further apart two poses are, the longer one needs to become the other.
    const float misfit = cost_between(query, database_.scales(*next.clip, next.time_of(pose)), 0, feature_parts[3]);
    const float seconds = blend_ * std::clamp(0.6f * std::sqrt(misfit), 1.0f, 2.0f);
    // After many jumps in a row the journal is full, and this one waits for them to end.
    if (graph_.journal &&
        !graph_.journal->start(graph_, state, history_, TransitionKind::inertial, seconds, Curve::ease_in_out) &&
        graph_.journal->busy_until(state) > state[header_slot].age - longest_decision)
        return;
    now.momentum += (1.0f + now.trim.rate) * (root_velocity(*database_.takes[now.take].clip, time(state)) -
                                              root_velocity(*next.clip, next.time_of(pose)));
    play(state, pool, pose);
    now.since_jump = 0.0f;
    ++now.jumps;
}

void MatchingNode::play(State state, int pool, int pose) const noexcept {
    const int take = state[now_].take = database_.take_with(pool, pose);
    state[clock_] = {database_.takes[take].time_of(pose)};
}

/// No take goes just as it is asked to. Its rate makes up the speed, and a little turning and drifting the rest.
void MatchingNode::fit(State state, const Course& wished) const noexcept {
    Now& now = state[now_];
    const Take& take = database_.takes[now.take];
    const Course own = course_of(*take.clip, time(state));
    const float speed = glm::length(own[1].position) / course_step;
    const float still = standing_speed * hip_height_;

    if (is_asked_to_stand(state)) {
        const bool never_stops = glm::distance(own[2].position, own[3].position) / course_step >
                                 std::max(3.0f * still, 0.75f * glm::length(state[header_slot].velocity));
        now.has_stopped = now.has_stopped || speed < still || now.since_asked > longest_stop ||
                          (never_stops && now.since_asked > shortest_stay && take.pool == 0);
        // Where there is no idle to hand on to, it holds still rather than set off again with its take.
        now.wanted_trim = {.rate = now.has_stopped && speed >= still && take.pool != 0 ? -1.0f : 0.0f};
        return;
    }
    now.has_stopped = false;

    const glm::vec2 way = flat(own[3].position - own[1].position);
    const glm::vec2 wished_way = flat(wished[3].position - wished[1].position);
    const float travels = smooth_step(0.2f, 0.5f, std::min(glm::length(way), glm::length(wished_way)) / hip_height_);
    const float off_course = std::atan2(way.y * wished_way.x - way.x * wished_way.y, glm::dot(way, wished_way));
    const float error = glm::mix(
        0.5f * (wrap_angle(wished[1].heading - own[1].heading) + wrap_angle(wished[2].heading - own[2].heading)),
        off_course, travels);
    // Radians a second. Feet that are stepping can follow a quicker turn.
    const float most_turn = glm::mix(0.8f, 4.0f, smooth_step(0.0f, hip_height_, speed));

    const float pace = (length_of(wished) + still) / (length_of(own) + still);
    const glm::vec2 gap = flat(wished[0].position) / course_step;
    now.wanted_trim = {
        database_.pools[take.pool].plays_through() ? 0.0f : std::clamp(pace, slowest_rate, fastest_rate_of_take) - 1.0f,
        std::clamp(error / steering_seconds, -most_turn, most_turn),
        gap * std::min(1.0f, most_drift * speed / std::max(glm::length(gap), 1e-9f))};
}

void MatchingNode::weigh(State state, const Share& share, PlanWriter& plan) const noexcept {
    const Now& now = state[now_];
    Share inner = share.inner();
    inner.rate *= 1.0f + now.trim.rate;
    const PlanWriter::Blend outer = plan.open();
    plan.push(Op::clip, database_.takes[now.take].player, inner);
    plan.close(outer);
    plan.push(Op::record, history_, share);
}

Playhead MatchingNode::progress(State state) const noexcept {
    const Now& now = state[now_];
    const bool is_done = now.has_stopped && is_asked_to_stand(state) && wished_pool(state) == 0;
    return {.cycles = is_done ? 1.0 : 0.0, .player = database_.takes[0].player};
}

MatchingView MatchingNode::view(State state, int candidates) const {
    const Now& now = state[now_];
    const Take& playing = database_.takes[now.take];
    const Placement& placement = state[header_slot].placement;
    const Course wished = wished_course(state);
    const Features query = database_.scales(features_at(*playing.clip, time(state)), wished);
    const auto candidate = [&](int take, float at) {
        const Features own = database_.scales(*database_.takes[take].clip, at);
        MatchingCandidate found{take, at};
        for (std::size_t part = 0; part < found.costs.size(); ++part)
            found.cost += found.costs[part] = cost_between(query, own, feature_parts[part], feature_parts[part + 1]);
        return found;
    };
    MatchingView view{.playing = candidate(now.take, time(state)), .rate = 1.0f + now.trim.rate, .jumps = now.jumps};
    view.is_playing = std::ranges::any_of(
        graph_.steps(state), [this](const PlanStep& step) { return step.op == Op::record && step.index == history_; });
    const Course chosen = course_of(*playing.clip, time(state));
    for (std::size_t point = 0; point < wished.size(); ++point) {
        view.wished[point] = placement * wished[point];
        view.chosen[point] = placement * chosen[point];
    }
    const Pool& pool = database_.pools[playing.pool];
    for (int index = 0; candidates > 0 && index < std::ssize(pool.takes); ++index) {
        const Take& take = database_.takes[pool.takes[index]];
        // The skipped range runs round the end, and so leaves only this take.
        const Match best = pool.tree.nearest(query, Match().cost, {take.poses.end, take.poses.first});
        if (best.pose >= 0) view.candidates.push_back(candidate(pool.takes[index], take.time_of(best.pose)));
    }
    std::ranges::sort(view.candidates, {}, &MatchingCandidate::cost);
    view.candidates.resize(std::min<std::size_t>(view.candidates.size(), std::max(candidates, 0)));
    return view;
}

}  // namespace sinew
