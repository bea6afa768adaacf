#include <algorithm>
#include <cstring>

#include "gpu/layout.h"
#include "graph/character_data.h"
#include "pose/clip_samples.h"
#include "sinew/gpu_posing.h"

namespace sinew {
namespace {

using gpu::Action;

/// Turns the steps of an instance's plan into the shader's. It works out the weights, as `PlanRunner` does.
class GpuPlanWriter {
public:
    GpuPlanWriter(const Graph& graph, State state, std::span<const std::uint16_t> clip_numbers,
                  std::span<const int> frame_counts, GpuPlan& plan)
        : graph_(graph), state_(state), clip_numbers_(clip_numbers), frame_counts_(frame_counts), plan_(plan) {}

    /// Whether it is exact.
    bool write() {
        for (const PlanStep& step : graph_.steps(state_)) {
            if (size_ < max_steps || adds_no_step(step)) {
                write(step);
            } else {
                write_heaviest_clip();
                return false;
            }
        }
        return is_exact_;
    }

private:
    static constexpr int max_steps = std::tuple_size_v<decltype(GpuPlan::steps)>;

    struct Entry {
        int step;  ///< The last to touch this pose, which carries its weight.
        float weight;
        bool is_worked_out;  ///< On the CPU, the first such pose starts its blend.
    };

    static bool adds_no_step(const PlanStep& step) {
        return step.op == Op::record || (step.op == Op::blend && step.index == 1);
    }

    void write(const PlanStep& step) {
        switch (step.op) {
            case Op::clip:
            case Op::ghost: return push_clip(graph_.players[step.index], step.time, step.share.weight);
            case Op::frozen: return stand_in(step.amount >= 0.0f && player_at(step.amount).is_additive);
            case Op::rest: return push(Action::clip, gpu::rest_clip, 0.0f, step.share.weight, false);
            case Op::neutral: return push(Action::clip, gpu::neutral_clip, 0.0f, step.share.weight, false);
            case Op::blend: return blend(step);
            case Op::overlay:
            case Op::add:
            case Op::overlay_in_model:
            case Op::add_in_model: return combine(step);
            case Op::record:
                is_exact_ &= state_[graph_.histories[step.index].inertial_until] <= state_[header_slot].age;
                stack_[depth_ - 1].weight = step.share.weight;
        }
    }

    [[nodiscard]] const ClipPlayer& player_at(float index) const {
        return graph_.players[static_cast<std::size_t>(index)];
    }

    void push(Action action, unsigned index, float value, float weight, bool is_worked_out = true) {
        plan_.steps[size_] = {static_cast<std::uint32_t>(action) | index << gpu::index_shift, value};
        stack_[depth_++] = {size_++, std::max(weight, 1e-20f), is_worked_out};
    }

    /// It shows only if nothing else in its blend does.
    void stand_in(bool is_additive) {
        is_exact_ = false;
        push(Action::clip, is_additive ? gpu::neutral_clip : gpu::rest_clip, 0.0f, 0.0f);
    }

    void push_clip(const ClipPlayer& player, float time, float weight) {
        const unsigned number = clip_numbers_[player.clip_index];
        lacks_clip_ = number == 0;
        if (lacks_clip_) return stand_in(player.is_additive);
        const FramePosition at = frame_position(time, player.clip->duration, frame_counts_[number]);
        const ClipSamples* samples = player.slot->resident.load(std::memory_order_acquire);
        push(Action::clip, number, static_cast<float>(at.frame) + at.fraction, weight, !samples || !samples->direct);
    }

    void blend(const PlanStep& step) {
        if (step.index == 1) {
            stack_[depth_ - 1] = {stack_[depth_ - 1].step, std::max(step.share.weight, 1e-20f), true};
            return;
        }
        depth_ -= step.index;
        const std::span sources(&stack_[depth_], step.index);
        float total = 0.0f;
        for (const Entry& source : sources) total += source.weight;
        for (const Entry& source : sources) {
            // A weight of 0 would lose the side that the others' rotations are taken to.
            const float weight = std::max(source.weight / total * gpu::full_weight, 1.0f);
            plan_.steps[source.step].code |= static_cast<std::uint32_t>(std::lrint(weight)) << gpu::weight_shift;
        }
        const auto first = std::ranges::find(sources, true, &Entry::is_worked_out) - sources.begin();
        push(Action::blend, step.index, static_cast<float>(first % step.index), step.share.weight);
    }

    void combine(const PlanStep& step) {
        const Mask& mask = graph_.masks[step.index];
        is_exact_ &= (step.op == Op::overlay || step.op == Op::add) && step.index <= gpu::max_index &&
                     std::memcmp(mask.rows_in(state_), mask.rows.data(), std::span(mask.rows).size_bytes()) == 0;
        depth_ -= 2;
        push(adds(step.op) ? Action::add : Action::overlay, step.index & gpu::max_index,
             step.voice != 0 && lacks_clip_ ? 0.0f : step.amount, step.share.weight);
    }

    void write_heaviest_clip() {
        const auto weight = [this](const PlanStep& step) {
            const bool is_base = step.op == Op::clip && graph_.layer_of(step) == LayerId{};
            return is_base && !graph_.players[step.index].is_additive ? step.share.presence : -1.0f;
        };
        const PlanStep& heaviest = *std::ranges::max_element(graph_.steps(state_), {}, weight);
        plan_.steps = {};
        size_ = depth_ = 0;
        weight(heaviest) < 0.0f ? stand_in(false) : write(heaviest);
    }

    const Graph& graph_;
    State state_;
    std::span<const std::uint16_t> clip_numbers_;
    std::span<const int> frame_counts_;
    GpuPlan& plan_;
    std::array<Entry, max_steps> stack_;
    int depth_ = 0;
    int size_ = 0;
    bool is_exact_ = true;
    bool lacks_clip_ = false;  ///< The last one pushed, so a voice must not lay it over the pose.
};

}  // namespace

bool GpuRig::write_plan(const Instance& instance, GpuPlan& plan) const noexcept {
    plan.placement = instance.placement();
    plan.steps = {};
    const CharacterData& data = character_.data();
    if (&instance.character().data() == &data)
        return GpuPlanWriter(data.graph, state_of(instance), clip_numbers_, frame_counts_, plan).write();
    plan.steps[0].code = static_cast<std::uint32_t>(Action::clip);
    return false;
}

}  // namespace sinew
