#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::string slider_format(const Control& control) {
    std::string format = control.range.y - control.range.x >= 50.0f ? "%.0f " : "%.2f ";
    for (const char letter : control.unit) format.append(letter == '%' ? 2 : 1, letter);
    return format;
}

void draw_control(Workbench& bench, const Control& control) {
    float value = bench.input.value(control.name, control.value);
    switch (control.kind) {
        case Control::Kind::slider: {
            const std::string format = slider_format(control);
            if (slider(control.label, value, {control.range.x, control.range.y, format.c_str()}, control.help)) {
                bench.hold(control.name, value);
            }
            break;
        }
        case Control::Kind::toggle: {
            bool is_on = value > 0.5f;
            if (toggle(control.label.c_str(), is_on, control.help)) bench.hold(control.name, is_on ? 1.0f : 0.0f);
            break;
        }
        case Control::Kind::button: {
            const std::string tip =
                control.key.empty() ? control.help : fmt::format("{} ({})", control.help, control.key);
            if (button(control.label.c_str(), tip)) bench.hold(control.name, bench.input.value(control.name, 0) + 1.0f);
            break;
        }
        case Control::Kind::choice: {
            if (control.choices.empty()) break;
            std::string chosen =
                control.choices[std::min(static_cast<std::size_t>(control.value), control.choices.size() - 1)];
            caption(control.label, control.help);
            if (name_choice(control.name.c_str(), chosen, control.choices)) {
                bench.hold(control.name, static_cast<float>(index_of(control.choices, chosen)));
            }
            break;
        }
    }
}

class ScenePanel : public Panel {
    void draw(Workbench& bench) override {
        title(bench.player.entry().title);
        paragraph(bench.player.entry().advice);
        ImGui::Spacing();
        // Copied, since using a control while rewound changes the scene.
        const std::span<const Control> offered = bench.player.scene().controls();
        const std::vector<Control> controls(offered.begin(), offered.end());
        for (std::size_t i = 0; i < controls.size(); ++i) {
            const Id id(i);
            if (i > 0 && controls[i].kind == Control::Kind::button && controls[i - 1].kind == Control::Kind::button) {
                same_line_if_room(text_width(controls[i].label) + px(16));
            }
            draw_control(bench, controls[i]);
        }
        const std::vector<Readout> readouts = bench.player.scene().readouts();
        if (!readouts.empty()) heading("Measured");
        for (const Readout& readout : readouts) figure(readout.label, readout.text);
    }
};

}  // namespace

std::unique_ptr<Panel> panels::scene() {
    return std::make_unique<ScenePanel>();
}

}  // namespace sinew::viewer
