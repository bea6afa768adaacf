#include <utility>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

class TimingPanel : public Panel {
    void draw(Workbench& bench) override {
        const FrameCosts& costs = bench.shell.costs;
        running_.add(bench.player.timeline().live_scene().times(), costs);
        if (running_.seconds() >= 0.5 || shown_.frames() == 0) shown_ = std::exchange(running_, {});

        const double frame = shown_.mean_frame();
        figure(fmt::format("{:.0f} frames a second", 1.0 / frame), time_text(frame), "Means over half a second");
        for (const StageCost& stage : shown_.mean_stages()) {
            meter(stage.name, static_cast<float>(stage.seconds / frame), time_text(stage.seconds), colour::accent);
            tooltip(fmt::format("{}: {:.2f}% of the frame", stage.summary, 100.0 * stage.seconds / frame));
        }
        text(fmt::format("{} triangles in {} draws", costs.triangles, costs.draws), colour::dim);
        text(bench.shell.device, colour::dim);
    }

    CostTally running_;
    CostTally shown_;
};

}  // namespace

std::unique_ptr<Panel> panels::timing() {
    return std::make_unique<TimingPanel>();
}

}  // namespace sinew::viewer
