#include "modifiers/modifier_list.h"

#include <algorithm>

#include "modifiers/attach_points.h"
#include "modifiers/feet.h"
#include "modifiers/goal_solver.h"

namespace sinew {
namespace {

template <class Item>
std::span<Item> items_at(std::byte* bytes, std::size_t count) {
    return {reinterpret_cast<Item*>(bytes), count};
}

template <class Item>
std::span<const Item> items_at(const std::byte* bytes, std::size_t count) {
    return {reinterpret_cast<const Item*>(bytes), count};
}

/// Checked with the rest of the character, so that a mistake is not first found when someone falls.
void check_ragdoll_spec(const RagdollSpec& spec, const Skeleton& skeleton) {
    const auto require = [&spec](float value, float least, float most, const char* rule) {
        if (!(value >= least && value <= most)) throw SpecError(spec.origin, std::string("ragdoll: ") + rule);
    };
    require(spec.mass.value_or(1.0f), 1e-3f, 1e6f, "mass must be from 0.001 to 1000000 kilograms");
    require(spec.friction, 0.0f, 10.0f, "friction must be from 0 to 10");
    require(spec.flexibility, 0.0f, 2.0f, "flexibility must be from 0 to 2");
    require(spec.recovery, 0.0f, 60.0f, "recovery must be from 0 to 60 seconds");
    for (const JointLimitSpec& limit : spec.limits) {
        static_cast<void>(joint_named(skeleton, limit.joint, limit.origin));
        static_cast<void>(compile_limit(limit, up_axis));
    }
}

}  // namespace

/// An instance's state is a `StanceState`, a `FootState` for each foot, then a `GoalState` for each goal.
struct PostStage::Parts {
    Parts(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body, std::span<const Affine> rest)
        : joint_count(skeleton.joint_count()),
          locks_feet(spec.lock_feet),
          subtrees(skeleton),
          feet(spec.feet, body, subtrees, rest),
          attach_points(compile_attach_points(spec, skeleton, body, rest)),
          goals_offset(sizeof(StanceState) + feet.feet().size() * sizeof(FootState)) {}

    template <class Byte>
    [[nodiscard]] auto foot_states(Byte* state) const noexcept {
        return items_at<FootState>(state + sizeof(StanceState), feet.feet().size());
    }

    int joint_count;
    bool locks_feet;
    Subtrees subtrees;
    Feet feet;
    std::vector<AttachPoint> attach_points;
    std::vector<GoalSolver> goals;
    std::size_t goals_offset;
};

PostStage::PostStage(const PostSpec& spec, const Skeleton& skeleton, const BodyMap& body,
                     std::span<const std::string> parameter_names) {
    check_ragdoll_spec(spec.ragdoll, skeleton);
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    auto parts = std::make_unique<Parts>(spec, skeleton, body, rest);
    for (const GoalSpec& goal : all_goals(spec, skeleton, body)) {
        parts->goals.emplace_back(goal, skeleton, rest, parameter_names);
    }
    // A goal that starts higher up carries those below it, so it is solved first.
    std::ranges::stable_sort(parts->goals, {}, [](const GoalSolver& goal) {
        return std::pair(goal.top_joint(), goal.kind() == GoalKind::look_at);
    });
    parts_ = std::move(parts);
}

PostStage::~PostStage() = default;

std::size_t PostStage::state_size() const noexcept {
    return parts_->goals_offset + parts_->goals.size() * sizeof(GoalState);
}

void PostStage::start(std::byte* state) const noexcept {
    new (state) StanceState{.locks = parts_->locks_feet};
    std::ranges::uninitialized_fill(parts_->foot_states(state), FootState{});
    GoalState* next = goal_states(state).data();
    for (const GoalSolver& goal : parts_->goals) new (next++) GoalState(goal.first_state());
}

void PostStage::carry_over(std::byte* state, const PostStage& old_stage, const std::byte* old_state) const noexcept {
    const Parts& old = *old_stage.parts_;
    if (std::ranges::equal(old.feet.feet(), parts_->feet.feet(), {}, &Foot::name, &Foot::name)) {
        stance(state) = stance(old_state);
        std::ranges::copy(old.foot_states(old_state), parts_->foot_states(state).begin());
    }
    stance(state).locks = old.locks_feet == parts_->locks_feet ? stance(old_state).locks : parts_->locks_feet;

    for (std::size_t goal = 0; goal < old.goals.size(); ++goal) {
        const GoalState& old_goal = old_stage.goal_states(old_state)[goal];
        const auto same = std::ranges::find(parts_->goals, old.goals[goal].name, &GoalSolver::name);
        if (old_goal.is_set && same != parts_->goals.end()) goal_states(state)[same - parts_->goals.begin()] = old_goal;
    }
}

bool PostStage::has_work(const std::byte* state, const Ground* ground) const noexcept {
    return parts_->feet.has_work(stance(state), ground) ||
           std::ranges::any_of(goal_states(state), [](const GoalState& goal) { return goal.weight > 0.0f; });
}

void PostStage::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    const PoseEditor pose(parts_->subtrees, frame.model_pose.first(parts_->joint_count));
    parts_->feet.apply(stance(state), parts_->foot_states(state), frame, pose);
    GoalState* next = goal_states(state).data();
    for (const GoalSolver& goal : parts_->goals) goal.apply(*next++, frame, pose);
}

std::vector<Correction> PostStage::explain(const std::byte* state, int joint) const {
    std::vector<Correction> corrections;
    if (joint < 0 || joint >= parts_->joint_count) return corrections;
    const auto note = [&corrections](const Correction& correction) {
        if (correction.distance + correction.angle > 1e-5f) corrections.push_back(correction);
    };
    const auto is_under = [&](int top) { return parts_->subtrees.is_under(joint, top); };

    if (const StanceState& body = stance(state); body.has_history) {
        note({"pelvis", 1.0f, std::abs(body.pelvis), std::abs(body.pitch)});
        const FootState* next = parts_->foot_states(state).data();
        for (const Foot& foot : parts_->feet.feet()) {
            const FootState& done = *next++;
            if (is_under(foot.limb.root) || is_under(foot.limb.end)) {
                note({foot.name, done.lock.hold, done.distance, done.angle});
            }
        }
    }
    const GoalState* next = goal_states(state).data();
    for (const GoalSolver& goal : parts_->goals) {
        const GoalState& done = *next++;
        if (done.used_weight > 0.0f && is_under(goal.top_joint())) {
            note({goal.name, done.used_weight, done.distance, done.angle});
        }
    }
    return corrections;
}

std::span<const GoalSolver> PostStage::goals() const noexcept {
    return parts_->goals;
}

std::span<const AttachPoint> PostStage::attach_points() const noexcept {
    return parts_->attach_points;
}

StanceState& PostStage::stance(std::byte* state) noexcept {
    return *reinterpret_cast<StanceState*>(state);
}

const StanceState& PostStage::stance(const std::byte* state) noexcept {
    return *reinterpret_cast<const StanceState*>(state);
}

std::span<GoalState> PostStage::goal_states(std::byte* state) const noexcept {
    return items_at<GoalState>(state + parts_->goals_offset, parts_->goals.size());
}

std::span<const GoalState> PostStage::goal_states(const std::byte* state) const noexcept {
    return items_at<GoalState>(state + parts_->goals_offset, parts_->goals.size());
}

}  // namespace sinew
