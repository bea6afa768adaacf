#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

class InspectorPanel : public Panel {
    void draw(Workbench& bench) override {
        if (bench.selected_transition()) return transition_form(bench);
        if (bench.selected_node()) return node_form(bench);
        ui::paragraph("Click a state to edit it, or a transition to see what holds it back.");
    }
};

}  // namespace

std::unique_ptr<Panel> panels::inspector() {
    return std::make_unique<InspectorPanel>();
}

}  // namespace sinew::viewer
