#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

struct Stage {
    const char* name;
    const char* summary;
    double seconds;
};

std::string time_text(double seconds) {
    return seconds < 1e-3 ? fmt::format("{:.1f} µs", seconds * 1e6) : fmt::format("{:.2f} ms", seconds * 1e3);
}

class TimingPanel : public Panel {
    void draw(Workbench& bench) override {
        const FrameTimes& scene = bench.player.timeline().live_scene().times();
        const FrameCosts& costs = bench.shell.costs;
        const std::array<Stage, stage_count> stages{{
            {"Frame", "From one frame to the next", costs.whole},
            {"Update", "Clocks, transitions, events and root motion", scene.update},
            {"Sample and blend", "Clips to a local pose", scene.evaluate.blend},
            {"Hierarchy", "Local to model space", scene.evaluate.hierarchy},
            {"IK and feet", "The post stage", scene.evaluate.post},
            {"Palette", "Skinning matrices", scene.evaluate.palette},
            {"Recording", "What rewinding needs", costs.recording},
            {"Panels", "Laying out the open panels", costs.panels},
            {"Drawing", "OpenGL, with any wait for the display", costs.drawing},
        }};
        for (std::size_t i = 0; i < stages.size(); ++i) sums_[i] += stages[i].seconds;
        ++frames_;
        if (sums_[0] >= 0.5 || means_[0] == 0.0) {
            for (std::size_t i = 0; i < stages.size(); ++i) means_[i] = std::exchange(sums_[i], 0.0) / frames_;
            frames_ = 0;
        }

        const double frame = std::max(means_[0], 1e-9);
        figure(fmt::format("{:.0f} frames a second", 1.0 / frame), time_text(frame), "Means over half a second");
        for (std::size_t i = 1; i < stages.size(); ++i) {
            meter(stages[i].name, static_cast<float>(means_[i] / frame), time_text(means_[i]), colour::accent);
            tooltip(fmt::format("{}: {:.2f}% of the frame", stages[i].summary, 100.0 * means_[i] / frame));
        }
        text(fmt::format("{} triangles in {} draws", costs.triangles, costs.draws), colour::dim);
        text(bench.shell.device, colour::dim);
    }

    static constexpr std::size_t stage_count = 9;
    std::array<double, stage_count> sums_{};
    std::array<double, stage_count> means_{};
    int frames_ = 0;
};

}  // namespace

std::unique_ptr<Panel> panels::timing() {
    return std::make_unique<TimingPanel>();
}

}  // namespace sinew::viewer
