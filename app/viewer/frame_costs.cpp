#include "app/viewer/frame_costs.h"

#include <algorithm>

#include <fmt/core.h>

#include "app/scene/scene.h"

namespace sinew::viewer {

void CostTally::add(const FrameTimes& scene, const FrameCosts& costs) {
    Stages stages{{
        {"Update", "Clocks, transitions, events and root motion", scene.update},
        {"Sample and blend", "Clips to a local pose", scene.evaluate.blend},
        {"Hierarchy", "Local to model space", scene.evaluate.hierarchy},
        {"IK and feet", "The post stage", scene.evaluate.post},
        {"Palette", "Skinning matrices", scene.evaluate.palette},
        {"Recording", "What rewinding needs", costs.recording},
        {"Panels", "Laying out the open panels", costs.panels},
        {"Drawing", "OpenGL, with any wait for the display", costs.drawing},
    }};
    for (std::size_t i = 0; i < stages.size(); ++i) stages[i].seconds += sums_[i].seconds;
    sums_ = stages;
    seconds_ += costs.whole;
    ++frames_;
}

double CostTally::mean_frame() const noexcept {
    return std::max(seconds_ / std::max(frames_, 1), 1e-9);
}

CostTally::Stages CostTally::mean_stages() const noexcept {
    Stages means = sums_;
    for (StageCost& stage : means) stage.seconds /= std::max(frames_, 1);
    return means;
}

std::string CostTally::report() const {
    if (frames_ == 0) return {};
    std::string text = fmt::format("{:.1f} frames a second, {} each, over {} frames\n", 1.0 / mean_frame(),
                                   time_text(mean_frame()), frames_);
    for (const StageCost& stage : mean_stages()) {
        text += fmt::format("  {:18}{:>10}{:8.2f}%\n", stage.name, time_text(stage.seconds),
                            100.0 * stage.seconds / mean_frame());
    }
    return text;
}

std::string time_text(double seconds) {
    return seconds < 1e-3 ? fmt::format("{:.1f} µs", seconds * 1e6) : fmt::format("{:.2f} ms", seconds * 1e3);
}

}  // namespace sinew::viewer
