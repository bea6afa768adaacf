#include <algorithm>
#include <chrono>
#include <cmath>

#include "graph/character_data.h"
#include "graph/inspect.h"
#include "pose/clip_samples.h"

namespace sinew {
namespace {

/// What stands in for a clip that is not in memory: it shows only if nothing else in its blend is.
constexpr float stand_in_weight = 1e-6f;

/// How many instances ahead a batch asks for state.
constexpr std::size_t prefetch_distance = 2;

/// A batch with more bytes of palettes than this writes them past the caches, which saves reading the old ones in.
constexpr std::size_t most_cached_bytes = std::size_t{128} << 10;

/// Inline by force: g++ takes a function that only prefetches to have no effect, and drops the call.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> bytes) {
    for (std::size_t byte = 0; byte < bytes.size(); byte += cache_line) __builtin_prefetch(&bytes[byte]);
}

/// Runs a plan on the workspace's stack of poses.
class PlanRunner {
public:
    PlanRunner(const CharacterData& character, State state, WorkspaceData& workspace, const Kernels& simd)
        : character_(character),
          state_(state),
          simd_(simd),
          stack_(workspace.stack.data()),
          free_below_(workspace.free_below.data()),
          free_(workspace.poses.get()) {}

    /// Runs all but the last step, which is always a blend, and returns that blend's sources.
    std::span<const BlendSource> run() {
        const std::span<const PlanStep> steps = character_.graph.steps(state_);
        for (const PlanStep& step : steps.first(steps.size() - 1)) {
            if (step.op == Op::clip || step.op == Op::ghost) {
                push_clip(character_.graph.players[step.index], step.time, step.share.weight);
            } else {
                run(step);
            }
        }
        return take(steps.back().index);
    }

    /// Whether the base layer wanted clips, and none was in memory.
    [[nodiscard]] bool is_starved() const { return base_missing_ && !base_found_; }

private:
    void run(const PlanStep& step) {
        const Graph& graph = character_.graph;
        const float weight = step.share.weight;
        switch (step.op) {
            case Op::clip:
            case Op::ghost: return;
            case Op::frozen: return push({.pose = graph.histories[step.index].frozen_pose(state_), .weight = weight});
            case Op::rest: return push({.pose = character_.rest_pose.data(), .weight = weight});
            case Op::neutral: return push({.pose = character_.neutral_pose.data(), .weight = weight});
            case Op::blend: return blend(step);
            case Op::overlay:
            case Op::add: combine(step); break;
            case Op::record: graph.histories[step.index].pass(state_, state_[header_slot].age, top(), free_); break;
        }
        stack_[size_ - 1].weight = weight;
    }

    void push(const BlendSource& source) {
        free_below_[size_] = free_;
        stack_[size_++] = source;
    }

    /// Pushes a pose of the workspace's, for the caller to fill.
    Row* push_own(float weight) {
        push({.pose = free_, .weight = weight});
        free_ += character_.shape.rows();
        return top();
    }

    /// The top pose, which a blend left there.
    [[nodiscard]] Row* top() const { return free_below_[size_ - 1]; }

    void push_clip(const ClipPlayer& player, float time, float weight) {
        const ClipSamples* samples = player.slot->acquire();
        if (player.layer == 0) (samples ? base_found_ : base_missing_) = true;
        if (!samples) {
            const std::vector<Row>& stand_in = player.is_additive ? character_.neutral_pose : character_.rest_pose;
            push({.pose = stand_in.data(), .weight = weight * stand_in_weight});
        } else if (samples->direct) {
            push(keys_at(*samples->direct, time, weight));
        } else {
            samples->sample(time, push_own(weight));
        }
    }

    /// Pops sources, with their weights made to sum to 1. They stay valid until the next push.
    std::span<BlendSource> take(int count) {
        size_ -= count;
        free_ = free_below_[size_];
        const std::span<BlendSource> sources(stack_ + size_, count);
        float total = 0.0f;
        for (BlendSource& source : sources) total += source.weight = std::max(source.weight, 1e-20f);
        if (std::abs(total - 1.0f) > 1e-6f) {
            for (BlendSource& source : sources) source.weight /= total;
        }
        return sources;
    }

    void blend(const PlanStep& step) {
        const std::span<const BlendSource> sources = take(step.index);
        if (sources.size() > 1 || sources[0].pose != free_) simd_.blend(sources, character_.shape, free_);
        push_own(step.share.weight);
    }

    void combine(const PlanStep& step) {
        const Row* upper = top();
        free_ = free_below_[--size_];
        const Row* mask = character_.graph.masks[step.index].rows.data();
        (step.op == Op::add ? simd_.add : simd_.overlay)(top(), upper, mask, step.amount, character_.shape);
    }

    const CharacterData& character_;
    State state_;
    const Kernels& simd_;
    BlendSource* stack_;
    Row** free_below_;
    Row* free_;
    int size_ = 0;
    bool base_found_ = false;
    bool base_missing_ = false;
};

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

/// The workspace must fit.
template <class AnyTimer>
void evaluate_stages(Instance& instance, WorkspaceData& workspace, const Ground* ground, const Kernels& simd,
                     AnyTimer timer, bool streams = false) {
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    Header& header = state[header_slot];
    const bool has_post = data.post->has_work(state.at(data.post_state), ground);

    PlanRunner runner(data, state, workspace, simd);
    simd.blend_to_matrices(runner.run(), data.shape, workspace.poses.get(), workspace.matrices.data(),
                           state.at(data.channels));
    timer.lap(&StageTimes::blend);

    // Holding the last pose is better than showing the rest pose while a clip loads.
    const bool holds_palette = runner.is_starved() && header.was_evaluated;
    Affine* model_pose = workspace.model_pose.data() + 1;
    Affine* palette = streams ? reinterpret_cast<Affine*>(workspace.palette.data()) : state.at(data.palette);
    if (has_post || holds_palette) {
        simd.hierarchy(workspace.matrices.data(), data.parts.skeleton.parents, model_pose);
        timer.lap(&StageTimes::hierarchy);
        if (holds_palette) return;
        apply_post(instance, model_pose, ground);
        timer.lap(&StageTimes::post);
        simd.palette(model_pose, data.parts.model->skin, palette);
    } else {
        simd.hierarchy_and_palette(workspace.matrices.data(), data.skinned_joints, model_pose, palette);
    }
    if (streams) simd.stream({workspace.palette.data(), data.palette_rows}, state.at(Slot<Row>{data.palette.offset}));
    timer.lap(&StageTimes::palette);
    header.since_evaluated = 0.0f;
    header.was_evaluated = true;
}

/// Asks ahead of need for the parts of a block that a steady frame reads.
[[gnu::always_inline]] inline void prefetch_state(const Instance& instance, const CharacterData& data) {
    constexpr std::size_t usual_plan_bytes = 4 * sizeof(PlanStep);
    const std::byte* block = InstanceAccess::block(instance);
    prefetch({block, data.graph.plan.offset + usual_plan_bytes});
    // Then the post stage's state and the channels, from the start of a cache line.
    prefetch({block + data.post_state.offset / cache_line * cache_line, block + data.palette.offset});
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
    const CharacterData& usual = instances[0].character().data();
    const bool streams = instances.size() * usual.palette_rows * sizeof(Row) > most_cached_bytes;
    for (std::size_t index = 0; index < instances.size(); ++index) {
        const std::size_t ahead = index + prefetch_distance;
        if (ahead < instances.size() && &instances[ahead].character().data() == &usual)
            prefetch_state(instances[ahead], usual);
        Instance& instance = instances[index];
        instance.update(seconds);
        if (!workspace.data().fits(instance.character().data())) continue;
        evaluate_stages(instance, workspace.data(), ground, simd, NoTimer(), streams);
    }
    if (streams) finish_streaming();
}

}  // namespace sinew
