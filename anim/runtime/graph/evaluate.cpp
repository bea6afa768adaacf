#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <hwy/cache_control.h>

#include "graph/character_data.h"
#include "graph/plan_runner.h"
#include "sinew/inspect.h"

namespace sinew {
namespace {

/// How many instances ahead a batch asks for state.
constexpr std::size_t prefetch_distance = 2;

/// The update's code stays in the processor's caches while this many take their turns.
constexpr std::size_t updates_together = 64;

/// A call with more bytes of palettes than this writes them past the caches, which saves reading the old ones in.
constexpr std::size_t max_cached_bytes = std::size_t{8} << 20;

/// Inline by force: g++ takes a function that only prefetches to have no effect, and drops the call.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> bytes) {
#pragma GCC unroll 4
    for (std::size_t byte = 0; byte < bytes.size(); byte += cache_line) hwy::Prefetch(&bytes[byte]);
}

struct NoTimer {
    void lap(double StageTimes::*) {}
};

class Timer {
public:
    explicit Timer(StageTimes& times) : times_(times) {}

    void lap(double StageTimes::*stage) {
        const auto now = std::chrono::steady_clock::now();
        times_.*stage += std::chrono::duration<double>(now - last_).count();
        last_ = now;
    }

private:
    StageTimes& times_;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// What one call evaluates every instance with.
struct Evaluation {
    WorkspaceData& workspace;
    const Ground* ground;
    PoseHook* hook;
    const Kernels& simd = kernels();
    bool streams = false;  ///< Palettes are written past the caches.
};

std::span<const BlendedClip> list_clips(const Graph& graph, State state, std::span<BlendedClip> list) {
    std::size_t count = 0;
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op != Op::clip) continue;
        const ClipPlayer& player = graph.players[step.index];
        const Share& share = step.share;
        // Field by field: g++ would build a whole one on the stack, and stall on copying it.
        BlendedClip& clip = list[count++];
        clip.clip = player.clip;
        clip.presence = player.is_additive ? 0.0f : share.presence;
        clip.motion = share.motion;
        clip.gait_velocity = player.steady_velocity;
        if (player.clip->foot_downs.empty()) clip.gait_velocity.reset();
        clip.stride = share.warp.stride;
        clip.direction = share.warp.direction;
        clip.is_take = player.nudge.has_value();
    }
    return list.first(count);
}

BodyFrame modifier_frame(Instance& instance, std::span<Affine> model_pose, const Ground* ground,
                         std::span<BlendedClip> room) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    return {{.pose = PoseEditor(data.modifiers->subtrees(), model_pose),
             .channels = writable(instance.channels()),
             .parameters = {state.at(data.graph.parameter_values), data.graph.parameters.size()},
             .placement = state[header_slot].placement,
             .ground = ground,
             .seconds = state[header_slot].since_evaluated,
             .clips = list_clips(data.graph, state, room),
             .velocity = state[header_slot].velocity,
             .clips_turn = state[header_slot].clips_turn}};
}

void hold_channels(Instance& instance) {
    const float* held = state_of(instance).at(instance.character().data().held_channels);
    for (float& channel : writable(instance.channels())) {
        if (const float value = *held++; !std::isnan(value)) channel = value;
    }
}

/// Blends into the workspace's first pose, and lets the hook change that.
BlendSource hooked_pose(const Instance& instance, std::span<const BlendSource> sources, const Evaluation& with) {
    const PoseShape shape = instance.character().data().shape;
    Row* pose = with.workspace.poses.data();
    with.simd.blend(sources, shape, pose);
    const std::span<Transform> joints = std::span(with.workspace.local_pose).first(shape.joints);
    for (int joint = 0; joint < shape.joints; ++joint) joints[joint] = get_joint(pose, joint);
    with.hook->edit_local_pose(instance, joints);
    for (int joint = 0; joint < shape.joints; ++joint) {
        joints[joint].rotation = glm::normalize(joints[joint].rotation);
        set_joint(pose, joint, joints[joint]);
    }
    return {.pose = pose};
}

void mark_evaluated(Header& header) {
    header.since_evaluated = header.clips_turn = 0.0f;
    header.was_evaluated = true;
}

/// Takes instances of one character from their blends to their palettes, a batch at a time.
class InstanceBatch {
public:
    InstanceBatch(const CharacterData& data, const Evaluation& with)
        : data_(data),
          with_(with),
          poses_(with.simd, with.workspace.batch, data.shape, data.description.model->skin,
                 reinterpret_cast<Affine*>(with.workspace.palette.data()), with.streams) {}

    void add(Instance& instance, std::span<const BlendSource> sources, std::uint32_t in_lanes) {
        const State state = state_of(instance);
        const int place = poses_.size();
        poses_.add(sources, state.at(data_.channels), state.at(data_.palette));
        if (state[header_slot].holds_channels) hold_channels(instance);
        if (InstanceAccess::stamp(instance) != 0) InstanceAccess::set_stamp(instance, 0);

        members_[place] = {state.at(data_.modifier_state), in_lanes, nullptr};
        if (in_lanes != 0) {
            const auto room = std::span(with_.workspace.blended).subspan((place + 1) * data_.graph.max_steps);
            members_[place].frame = new (frames_[place]) BodyFrame(modifier_frame(instance, {}, with_.ground, room));
            is_modified_ = true;
        }
        mark_evaluated(state[header_slot]);
        if (poses_.is_full()) finish();
    }

    void finish() {
        if (is_empty()) return;
        poses_.close();
        if (std::exchange(is_modified_, false)) {
            const ModifierList& modifiers = *data_.modifiers;
            modifiers.apply_to_cores(std::span(members_).first(poses_.size()), poses_.place(modifiers.core()));
            poses_.place(data_.beyond_core.carriers);
        } else {
            poses_.place(data_.skinned_joints.carriers);
        }
        poses_.finish();
    }

    [[nodiscard]] bool is_empty() const { return poses_.size() == 0; }

private:
    const CharacterData& data_;
    const Evaluation& with_;
    BatchBuilder poses_;
    std::array<ModifierList::Member, max_batch_size> members_;
    /// Each is made in place, since a copy would wait for its fields to be stored.
    alignas(BodyFrame) std::byte frames_[max_batch_size][sizeof(BodyFrame)];
    bool is_modified_ = false;
};

/// The workspace must fit. An instance whose modifiers can run in lanes is left to `batch`, if given.
template <class AnyTimer>
void evaluate_stages(Instance& instance, const Evaluation& with, AnyTimer timer, InstanceBatch* batch = nullptr) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    Header& header = state[header_slot];
    WorkspaceData& workspace = with.workspace;
    const Kernels& simd = with.simd;

    if (data.graph.journal) replay_journal(data, state, workspace);
    std::span<const BlendSource> sources =
        PlanRunner::plain_blend(data.graph, data.graph.steps(state), workspace.stack.data());
    bool holds_palette = false;
    if (sources.empty()) {
        PlanRunner runner(data, state, workspace, simd);
        sources = runner.run(data.graph.steps(state), header.age);
        // Holding the last pose is better than showing the rest pose while a clip loads.
        holds_palette = runner.is_starved() && header.was_evaluated;
    }
    const ModifierList::Work work =
        data.modifiers->work(state.at(data.modifier_state), with.ground, header.disabled_modifiers);
    if (batch && !work.is_alone && !holds_palette) return batch->add(instance, sources, work.in_lanes);

    BlendSource hooked;
    if (with.hook) sources = {&(hooked = hooked_pose(instance, sources, with)), 1};
    simd.blend_to_matrices(sources, data.shape, workspace.poses.data(), workspace.matrices.data(),
                           state.at(data.channels));
    if (header.holds_channels) hold_channels(instance);
    timer.lap(&StageTimes::blend);

    InstanceAccess::set_stamp(instance, ++workspace.stamp);
    const std::span<Affine> model_pose(workspace.model_pose.data() + 1, data.shape.joints);
    Affine* palette = with.streams ? reinterpret_cast<Affine*>(workspace.palette.data()) : state.at(data.palette);
    if (!work.is_empty() || holds_palette) {
        const ModifierList& modifiers = *data.modifiers;
        const bool needs_all = work.is_alone || holds_palette;
        simd.hierarchy(workspace.matrices.data(), needs_all ? modifiers.every_joint() : modifiers.core(),
                       model_pose.data());
        timer.lap(&StageTimes::hierarchy);
        if (holds_palette) return;
        const BodyFrame frame = modifier_frame(instance, model_pose, with.ground, workspace.blended);
        const ModifierList::Member member{state.at(data.modifier_state), work.in_lanes, &frame};
        needs_all ? modifiers.apply(member.state, frame, header.disabled_modifiers)
                  : modifiers.apply_to_cores({&member, 1}, nullptr);
        timer.lap(&StageTimes::post);
        needs_all ? simd.palette(model_pose.data(), data.description.model->skin, palette)
                  : simd.hierarchy_and_palette(workspace.matrices.data(), data.beyond_core, model_pose.data(), palette);
    } else {
        simd.hierarchy_and_palette(workspace.matrices.data(), data.skinned_joints, model_pose.data(), palette);
    }
    if (with.streams)
        simd.stream({workspace.palette.data(), data.palette_lines}, state.at(Slot<CacheLine>{data.palette.offset}));
    timer.lap(&StageTimes::palette);
    mark_evaluated(header);
    if (with.hook) with.hook->read_model_pose(instance, model_pose);
}

WorkspaceData& fitted(WorkspaceData& workspace, const CharacterData& data) {
    if (!workspace.fits(data)) workspace.fit(data);
    return workspace;
}

/// Asks ahead of need for the parts of a block that a steady frame reads.
[[gnu::always_inline]] inline void prefetch_state(const Instance& instance, const CharacterData& data) {
    constexpr std::size_t usual_plan_bytes = 4 * sizeof(PlanStep);
    const std::byte* block = InstanceAccess::block(instance);
    prefetch({block, data.graph.plan.offset + usual_plan_bytes});
    // Then the modifiers' state and the channels, from the start of a cache line.
    prefetch({block + data.modifier_state.offset / cache_line * cache_line, block + data.palette.offset});
}

/// A whole batch pays if one of it leans, so those that do are kept together. The last stays last.
std::array<Instance*, updates_together> upright_first(std::span<Instance> instances, const CharacterData& data) {
    std::array<Instance*, updates_together> order;
    std::size_t next_upright = 0;
    std::size_t first_leaning = instances.size() - 1;
    order[first_leaning] = &instances.back();
    for (Instance& instance : instances.first(first_leaning)) {
        const State state = state_of(instance);
        const bool leans = data.modifiers->leans(state.at(data.modifier_state), state[header_slot].disabled_modifiers);
        order[leans ? first_leaning - 1 : next_upright] = &instance;
        first_leaning -= leans ? 1 : 0;
        next_upright += leans ? 0 : 1;
    }
    return order;
}

/// All must be of one character.
void advance_run(std::span<Instance> instances, double seconds, const Evaluation& with) {
    const CharacterData& data = instances[0].character().data();
    fitted(with.workspace, data);
    // A batch costs the same however many it has, and fewer than this are quicker alone.
    const std::size_t min_batch_size = 3 + batch_kernels().size / 4;
    if (instances.size() <= min_batch_size || with.hook || batch_kernels().size == 0) {
        for (Instance& instance : instances) {
            if (&instance != &instances.back()) prefetch_state((&instance)[1], data);
            instance.update(seconds);
            evaluate_stages(instance, with, NoTimer());
        }
        return;
    }
    InstanceBatch batch(data, with);
    for (std::size_t first = 0; first < instances.size(); first += updates_together) {
        const std::size_t end = std::min(first + updates_together, instances.size());
        for (std::size_t index = first; index < end; ++index) {
            if (index + prefetch_distance < instances.size())
                prefetch_state(instances[index + prefetch_distance], data);
            instances[index].update(seconds);
        }
        const std::array order = upright_first(instances.subspan(first, end - first), data);
        for (std::size_t index = first; index < end; ++index) {
            // A batch leaves no model pose behind, so the last of the run goes alone.
            const bool may_join = instances.size() - index > (batch.is_empty() ? min_batch_size : 1);
            evaluate_stages(*order[index - first], with, NoTimer(), may_join ? &batch : nullptr);
        }
    }
    batch.finish();
}

}  // namespace

void replay_journal(const CharacterData& data, State state, WorkspaceData& workspace) noexcept {
    data.graph.journal->replay(data.graph, state, [&](std::span<const PlanStep> steps, double age) {
        PlanRunner(data, state, workspace, kernels(), PlanRunner::Pass::recording).run(steps, age);
    });
}

void Instance::evaluate(Workspace& workspace, const Ground* ground, PoseHook* hook) noexcept {
    evaluate_stages(*this, {fitted(workspace.data(), character_.data()), ground, hook}, NoTimer());
}

void evaluate_timed(Instance& instance, Workspace& workspace, const Ground* ground, StageTimes& times) noexcept {
    evaluate_stages(instance, {fitted(workspace.data(), instance.character().data()), ground, nullptr}, Timer(times));
}

void advance(std::span<Instance> instances, double seconds, Workspace& workspace, const Ground* ground,
             PoseHook* hook) noexcept {
    if (instances.empty()) return;
    Evaluation with{workspace.data(), ground, hook};
    with.streams = instances.size() * instances[0].character().data().palette_lines * cache_line > max_cached_bytes;
    while (!instances.empty()) {
        const auto is_other = [own = &instances[0].character().data()](const Instance& each) {
            return &each.character().data() != own;
        };
        const auto count = static_cast<std::size_t>(std::ranges::find_if(instances, is_other) - instances.begin());
        advance_run(instances.first(count), seconds, with);
        instances = instances.subspan(count);
    }
    if (with.streams) finish_streaming();
}

}  // namespace sinew
