#pragma once

#include <algorithm>
#include <cmath>

#include "graph/character_data.h"
#include "graph/model_space_blend.h"
#include "pose/clip_samples.h"

namespace sinew {

/// Runs a plan on the workspace's stack of poses.
class PlanRunner {
public:
    /// Only a plan that the journal replays may change a history, so that skipping a frame changes none.
    enum class Pass { showing, recording };

    PlanRunner(const CharacterData& character, State state, WorkspaceData& workspace, const Kernels& simd,
               Pass pass = Pass::showing)
        : character_(character),
          state_(state),
          simd_(simd),
          stack_(workspace.stack.data()),
          free_below_(workspace.free_below.data()),
          free_(workspace.poses.data()),
          scratch_(workspace.local_pose),
          pass_(pass) {}

    /// Most plans only blend clips whose keys the kernel can read. Gives what `run` would for those, and else nothing.
    [[nodiscard]] static std::span<const BlendSource> plain_blend(const Graph& graph, std::span<const PlanStep> steps,
                                                                  BlendSource* room) {
        const ClipPlayer* players = graph.players.data();
        BlendSource* source = room;
        float total = 0.0f;
        for (const PlanStep& step : steps.first(steps.size() - 1)) {
            const ClipSamples* samples = step.op == Op::clip ? players[step.index].slot->acquire() : nullptr;
            if (!samples || !samples->direct) return {};
            *source = keys_at(*samples->direct, step.time, std::max(step.share.weight, min_weight));
            total += source++->weight;
        }
        return normalised({room, source}, total);
    }

    /// Runs all but the last step, which is always a blend, and returns that blend's sources.
    [[gnu::flatten]] std::span<const BlendSource> run(std::span<const PlanStep> steps, double age) {
        for (const PlanStep& step : steps.first(steps.size() - 1)) {
            if (step.op == Op::clip || step.op == Op::ghost) {
                push_clip(character_.graph.players[step.index], step.time, step.share.weight);
            } else {
                run(step, age);
            }
        }
        const std::span<BlendSource> sources = take(steps.back().index);
        // A blend in place starts with the pose that it overwrites. One made elsewhere must too, to round alike.
        for (auto source = sources.begin() + 1; source != sources.end(); ++source) {
            if (source->pose == free_) std::rotate(sources.begin(), source, source + 1);
        }
        return sources;
    }

    /// Whether the base layer wanted clips, and none was in memory.
    [[nodiscard]] bool is_starved() const { return base_missing_ && !base_found_; }

private:
    /// What stands in for a clip that is not in memory: it shows only if nothing else in its blend is.
    static constexpr float stand_in_weight = 1e-6f;

    static constexpr float min_weight = 1e-20f;

    [[gnu::noinline]] void run(const PlanStep& step, double age) {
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
            case Op::overlay_in_model:
            case Op::add_in_model:
            case Op::add: combine(step); break;
            case Op::record:
                if (pass_ == Pass::recording) {
                    graph.histories[step.index].record(state_, age, top(), free_);
                } else {
                    graph.histories[step.index].add_inertia(state_, age, top(), free_);
                }
                break;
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
        voice_is_missing_ = !samples;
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
        for (BlendSource& source : sources) total += source.weight = std::max(source.weight, min_weight);
        return normalised(sources, total);
    }

    static std::span<BlendSource> normalised(std::span<BlendSource> sources, float total) {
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
        if (step.voice != 0 && voice_is_missing_) return;
        const Row* mask = character_.graph.masks[step.index].rows_in(state_);
        const bool is_in_model = step.op == Op::overlay_in_model || step.op == Op::add_in_model;
        const ModelSpaceBlend in_model{character_.description, mask, step.amount, adds(step.op), scratch_};
        if (is_in_model) in_model.aim(top(), upper);
        (adds(step.op) ? simd_.add : simd_.overlay)(top(), upper, mask, step.amount, character_.shape);
        if (is_in_model) in_model.correct(top());
    }

    const CharacterData& character_;
    State state_;
    const Kernels& simd_;
    BlendSource* stack_;
    Row** free_below_;
    Row* free_;
    std::span<Transform> scratch_;
    Pass pass_;
    int size_ = 0;
    bool base_found_ = false;
    bool base_missing_ = false;
    /// The last clip pushed was not in memory, so a voice must not lay it over the pose.
    bool voice_is_missing_ = false;
};

}  // namespace sinew
