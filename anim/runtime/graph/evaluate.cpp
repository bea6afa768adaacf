#include <algorithm>
#include <chrono>

#include "graph/character_data.h"
#include "sinew/inspect.h"
#include "graph/plan_runner.h"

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
    for (std::size_t byte = 0; byte < bytes.size(); byte += cache_line) __builtin_prefetch(&bytes[byte]);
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

void apply_post(Instance& instance, Affine* model_pose, const Ground* ground) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    const std::vector<Parameter>& parameters = data.graph.parameters;
    data.post->apply(state.at(data.post_state),
                     {.model_pose = {model_pose, static_cast<std::size_t>(data.shape.joints)},
                      .channels = InstanceAccess::channels(instance),
                      .parameters = {parameters.empty() ? nullptr : state.at(parameters[0].value), parameters.size()},
                      .placement = state[header_slot].placement,
                      .ground = ground,
                      .seconds = state[header_slot].since_evaluated});
}

void mark_evaluated(Header& header) {
    header.since_evaluated = 0.0f;
    header.was_evaluated = true;
}

/// The workspace must fit. An instance with nothing to do in model space leaves its palette to `batch`, if given.
template <class AnyTimer>
void evaluate_stages(Instance& instance, WorkspaceData& workspace, const Ground* ground, const Kernels& simd,
                     AnyTimer timer, bool streams = false, BatchBuilder* batch = nullptr) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    Header& header = state[header_slot];
    const bool has_post = data.post->has_work(state.at(data.post_state), ground);

    PlanRunner runner(data, state, workspace, simd);
    const std::span<const BlendSource> sources = runner.run();
    // Holding the last pose is better than showing the rest pose while a clip loads.
    const bool holds_palette = runner.is_starved() && header.was_evaluated;
    if (batch && !has_post && !holds_palette) {
        batch->add(sources, state.at(data.channels), state.at(data.palette));
        return mark_evaluated(header);
    }
    simd.blend_to_matrices(sources, data.shape, workspace.poses.get(), workspace.matrices.data(),
                           state.at(data.channels));
    timer.lap(&StageTimes::blend);
    Affine* model_pose = workspace.model_pose.data() + 1;
    Affine* palette = streams ? reinterpret_cast<Affine*>(workspace.palette.data()) : state.at(data.palette);
    if (has_post || holds_palette) {
        simd.hierarchy(workspace.matrices.data(), data.description.skeleton.parents, model_pose);
        timer.lap(&StageTimes::hierarchy);
        if (holds_palette) return;
        apply_post(instance, model_pose, ground);
        timer.lap(&StageTimes::post);
        simd.palette(model_pose, data.description.model->skin, palette);
    } else {
        simd.hierarchy_and_palette(workspace.matrices.data(), data.skinned_joints, model_pose, palette);
    }
    if (streams) simd.stream({workspace.palette.data(), data.palette_rows}, state.at(Slot<Row>{data.palette.offset}));
    timer.lap(&StageTimes::palette);
    mark_evaluated(header);
}

/// Asks ahead of need for the parts of a block that a steady frame reads.
[[gnu::always_inline]] inline void prefetch_state(const Instance& instance, const CharacterData& data) {
    constexpr std::size_t usual_plan_bytes = 4 * sizeof(PlanStep);
    const std::byte* block = InstanceAccess::block(instance);
    prefetch({block, data.graph.plan.offset + usual_plan_bytes});
    // Then the post stage's state and the channels, from the start of a cache line.
    prefetch({block + data.post_state.offset / cache_line * cache_line, block + data.palette.offset});
}

/// Advances instances for as long as they are of the first one's character, and returns the rest.
std::span<Instance> advance_run(std::span<Instance> instances, double seconds, WorkspaceData& workspace,
                                const Ground* ground, const Kernels& simd, bool streams) {
    const CharacterData& data = instances[0].character().data();
    const bool fits = workspace.fits(data);
    std::optional<BatchBuilder> batch;
    std::size_t end = 0;  // Of the run, as far as it has been looked at.
    for (std::size_t index = 0;; ++index) {
        while (end <= index + min_batch_size && end < instances.size() && &instances[end].character().data() == &data)
            ++end;
        if (index == end) break;
        if (index + prefetch_distance < end) prefetch_state(instances[index + prefetch_distance], data);
        instances[index].update(seconds);
        if (!fits) continue;

        // A batch leaves no model pose behind, so the last of the run goes alone.
        const std::size_t left = end - index;
        if (!batch && left > min_batch_size && simd.batch_palettes != nullptr)
            batch.emplace(simd, workspace.batch, data.shape, data.skinned_joints, data.description.model->skin, streams);
        const bool may_join = batch && left > (batch->is_empty() ? min_batch_size : 1);
        evaluate_stages(instances[index], workspace, ground, simd, NoTimer(), streams, may_join ? &*batch : nullptr);
    }
    if (batch) batch->finish();
    return instances.subspan(end);
}

}  // namespace

void Instance::evaluate(Workspace& workspace, const Ground* ground) noexcept {
    if (workspace.data().fits(character_.data()))
        evaluate_stages(*this, workspace.data(), ground, kernels(), NoTimer());
}

void evaluate_timed(Instance& instance, Workspace& workspace, const Ground* ground, StageTimes& times) noexcept {
    if (!workspace.data().fits(instance.character().data())) return;
    evaluate_stages(instance, workspace.data(), ground, kernels(), Timer(times));
}

void advance(std::span<Instance> instances, double seconds, Workspace& workspace, const Ground* ground) noexcept {
    if (instances.empty()) return;
    const Kernels& simd = kernels();
    const bool streams =
        instances.size() * instances[0].character().data().palette_rows * sizeof(Row) > max_cached_bytes;
    while (!instances.empty()) instances = advance_run(instances, seconds, workspace.data(), ground, simd, streams);
    if (streams) finish_streaming();
}

}  // namespace sinew
