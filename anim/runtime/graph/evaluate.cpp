#include <algorithm>
#include <chrono>
#include <cmath>

#include <hwy/cache_control.h>

#include "graph/character_data.h"
#include "graph/plan_runner.h"
#include "sinew/inspect.h"

namespace sinew {
namespace {

/// How many instances ahead a batch asks for state.
constexpr std::size_t prefetch_distance = 2;

/// A batch costs the same however many it has, and fewer than this are quicker alone.
constexpr std::size_t min_batch_size = 5;

/// A batch with more bytes of palettes than this writes them past the caches, which saves reading the old ones in.
constexpr std::size_t max_cached_bytes = std::size_t{128} << 10;

/// Inline by force: g++ takes a function that only prefetches to have no effect, and drops the call.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> bytes) {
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
        list[count++] = {player.clip,
                         player.is_additive ? 0.0f : share.presence,
                         share.motion,
                         player.clip->foot_downs.empty() ? std::nullopt : player.steady_velocity,
                         share.warp.stride,
                         share.warp.direction,
                         player.nudge.has_value()};
    }
    return list.first(count);
}

void apply_modifiers(Instance& instance, std::span<Affine> model_pose, const Evaluation& with) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    const std::vector<Parameter>& parameters = data.graph.parameters;
    data.modifiers->apply(
        state.at(data.modifier_state),
        {.pose = PoseEditor(data.modifiers->subtrees(), model_pose),
         .channels = writable(instance.channels()),
         .parameters = {parameters.empty() ? nullptr : state.at(parameters[0].value), parameters.size()},
         .placement = state[header_slot].placement,
         .ground = with.ground,
         .seconds = state[header_slot].since_evaluated,
         .clips = list_clips(data.graph, state, with.workspace.blended),
         .velocity = state[header_slot].velocity,
         .clips_turn = state[header_slot].clips_turn},
        state[header_slot].disabled_modifiers);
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

/// The workspace must fit. An instance with nothing to do in model space leaves its palette to `batch`, if given.
template <class AnyTimer>
void evaluate_stages(Instance& instance, const Evaluation& with, AnyTimer timer, BatchBuilder* batch = nullptr) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    Header& header = state[header_slot];
    WorkspaceData& workspace = with.workspace;
    const Kernels& simd = with.simd;
    const bool is_modified =
        data.modifiers->has_work(state.at(data.modifier_state), with.ground, header.disabled_modifiers);

    if (data.graph.journal) replay_journal(data, state, workspace);
    PlanRunner runner(data, state, workspace, simd);
    std::span<const BlendSource> sources = runner.run(data.graph.steps(state), header.age);
    // Holding the last pose is better than showing the rest pose while a clip loads.
    const bool holds_palette = runner.is_starved() && header.was_evaluated;
    if (batch && !is_modified && !holds_palette) {
        batch->add(sources, state.at(data.channels), state.at(data.palette));
        if (header.holds_channels) hold_channels(instance);
        if (InstanceAccess::stamp(instance) != 0) InstanceAccess::set_stamp(instance, 0);
        return mark_evaluated(header);
    }

    BlendSource hooked;
    if (with.hook) sources = {&(hooked = hooked_pose(instance, sources, with)), 1};
    simd.blend_to_matrices(sources, data.shape, workspace.poses.data(), workspace.matrices.data(),
                           state.at(data.channels));
    if (header.holds_channels) hold_channels(instance);
    timer.lap(&StageTimes::blend);

    InstanceAccess::set_stamp(instance, ++workspace.stamp);
    const std::span<Affine> model_pose(workspace.model_pose.data() + 1, data.shape.joints);
    Affine* palette = with.streams ? reinterpret_cast<Affine*>(workspace.palette.data()) : state.at(data.palette);
    if (is_modified || holds_palette) {
        simd.hierarchy(workspace.matrices.data(), data.description.skeleton.parents, model_pose.data());
        timer.lap(&StageTimes::hierarchy);
        if (holds_palette) return;
        apply_modifiers(instance, model_pose, with);
        timer.lap(&StageTimes::post);
        simd.palette(model_pose.data(), data.description.model->skin, palette);
    } else {
        simd.hierarchy_and_palette(workspace.matrices.data(), data.skinned_joints, model_pose.data(), palette);
    }
    if (with.streams)
        simd.stream({workspace.palette.data(), data.palette_rows}, state.at(Slot<Row>{data.palette.offset}));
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

/// Advances instances for as long as they are of the first one's character, and returns the rest.
std::span<Instance> advance_run(std::span<Instance> instances, double seconds, const Evaluation& with) {
    const CharacterData& data = instances[0].character().data();
    fitted(with.workspace, data);
    std::optional<BatchBuilder> batch;
    std::size_t end = 0;  // Of the run, as far as it has been looked at.
    for (std::size_t index = 0;; ++index) {
        while (end <= index + min_batch_size && end < instances.size() && &instances[end].character().data() == &data)
            ++end;
        if (index == end) break;
        if (index + prefetch_distance < end) prefetch_state(instances[index + prefetch_distance], data);
        instances[index].update(seconds);

        // A batch leaves no model pose behind, so the last of the run goes alone.
        const std::size_t left = end - index;
        if (!batch && left > min_batch_size && with.simd.batch_palettes != nullptr && !with.hook)
            batch.emplace(with.simd, with.workspace.batch, data.shape, data.skinned_joints,
                          data.description.model->skin, with.streams);
        const bool may_join = batch && left > (batch->is_empty() ? min_batch_size : 1);
        evaluate_stages(instances[index], with, NoTimer(), may_join ? &*batch : nullptr);
    }
    if (batch) batch->finish();
    return instances.subspan(end);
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
    with.streams = instances.size() * instances[0].character().data().palette_rows * sizeof(Row) > max_cached_bytes;
    while (!instances.empty()) instances = advance_run(instances, seconds, with);
    if (with.streams) finish_streaming();
}

}  // namespace sinew
