#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/graph_canvas.h"
#include "app/viewer/panels/live_graph.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

class GraphPanel : public Panel {
    void draw(Workbench& bench) override {
        draw_toolbar(bench);
        if (bench.selected_machine()) return canvas_.draw(bench);
        paragraph("This layer is not a state machine. The Blend panel shows what it plays.");
    }

    void draw_toolbar(Workbench& bench) {
        {
            const Disabled disabled(!bench.selected_machine() || bench.description().clips.empty());
            if (primary_button("Add state")) {
                draft_ = {.clip = bench.selection.clip};
                ImGui::OpenPopup("new state");
            }
        }
        ImGui::SetNextWindowPos(last_item().min - Point(0.0f, px(4)), ImGuiCond_Always,
                                {0.0f, last_item().min.y > px(260) ? 1.0f : 0.0f});
        ImGui::SetNextWindowSize(px(340, 0));
        popup("new state", [&] { draw_new_state(bench); });
        ImGui::SameLine();
        if (button("Add layer", "A state machine that plays over the layers before it")) add_layer(bench);
        ImGui::SameLine();
        if (button("Fit", "Bring every state into view")) canvas_.fit();
        draw_breadcrumbs(bench);
        ImGui::SameLine();
        draw_text(reserve(ImGui::GetFrameHeight()), "Drag from a state's dot to connect it",
                  {colour::faint, Align::right, small_font()});
    }

    static void draw_breadcrumbs(Workbench& bench) {
        const GraphSpec& graph = bench.document().graph;
        const NodePath shown = bench.selection.machine;
        for (int layer = 0; layer < std::ssize(graph.layers); ++layer) {
            const Id id(layer);
            ImGui::SameLine(0.0f, px(layer == 0 ? 16 : 2));
            const std::string& name = graph.layers[layer].name;
            if (chip(name.empty() ? "layer " + std::to_string(layer + 1) : name, layer == shown.layer)) {
                bench.selection.machine = {layer};
                bench.inspect_node({layer});
            }
            tooltip("A layer. Click to show and edit it.");
        }
        const NodeSpec* nested = shown.children.empty() ? nullptr : find_node(graph, shown);
        if (!nested) return;
        ImGui::SameLine();
        if (chip("inside " + node_title(*nested), true)) bench.selection.machine = {shown.layer};
        tooltip("Click to go back out");
    }

    static void add_layer(Workbench& bench) {
        std::vector<LayerSpec>& layers = bench.editor.document().graph.layers;
        LayerSpec layer{.name = unique_name("layer", names_of(layers)),
                        .root = {.settings = MachineNodeSpec{}},
                        .space = BlendSpace::model};
        layer.root.children.push_back({.name = "off", .settings = EmptyNodeSpec{}});
        layers.push_back(layer);
        bench.selection.machine = {static_cast<int>(layers.size()) - 1};
        bench.inspect_node(bench.selection.machine);
        bench.editor.changed("add layer");
    }

    void draw_new_state(Workbench& bench) {
        title("New state");
        caption("Clip");
        name_choice("Clip", draft_.clip, names_of(bench.description().clips), "Choose a clip…");
        caption("Name");
        text_box("Name", draft_.name, "as the clip");
        caption("On key", "Adds a trigger on this key, and a transition to the state from any other");
        key_choice(bench, draft_.key);
        toggle("Play once and return", draft_.plays_once, "Otherwise it loops until its key is pressed again");
        ImGui::Spacing();
        NodeSpec* machine = bench.selected_machine();
        const Disabled disabled(draft_.clip.empty() || !machine);
        if (!primary_button("Add")) return;
        const int state = add_state(bench.editor.document().graph, *machine, draft_);
        bench.inspect_node(bench.selection.machine.child(state));
        bench.editor.changed("add state");
        bench.hand_back_control();
        ImGui::CloseCurrentPopup();
    }

    GraphCanvas canvas_;
    NewState draft_;
};

}  // namespace

std::unique_ptr<Panel> panels::graph() {
    return std::make_unique<GraphPanel>();
}

}  // namespace sinew::viewer
