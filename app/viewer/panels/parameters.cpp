#include <cfloat>

#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

class ParametersPanel : public Panel {
    void draw(Workbench& bench) override {
        std::vector<ParameterSpec>& parameters = bench.editor.document().graph.parameters;
        if (primary_button("Add parameter")) {
            parameters.push_back({.name = unique_name("parameter", names_of(parameters))});
            bench.editor.changed("add parameter");
        }
        if (!begin_table("parameters",
                         {{"Name", -1}, {"Type", 92}, {"Key", 72}, {"Range", 124}, {"Now", -1}, {"", 16}}))
            return;
        int removed = -1;
        for_visible_rows(parameters.size(), [&](int row) {
            ImGui::TableNextRow();
            draw_settings(bench, row);
            next_cell();
            draw_value(bench, parameters[row]);
            next_cell();
            if (remove_button("Delete this parameter")) removed = row;
        });
        ImGui::EndTable();
        if (removed < 0) return;
        parameters.erase(parameters.begin() + removed);
        bench.editor.changed("delete parameter");
    }

    static void draw_settings(Workbench& bench, int index) {
        ParameterSpec& parameter = bench.editor.document().graph.parameters[index];
        std::string name = parameter.name;
        next_cell();
        if (name_box("Name", name) && rename_parameter(bench.editor.document(), index, name)) {
            bench.editor.changed("rename parameter");
        }
        next_cell();
        bool changed = enum_choice("Type", parameter.kind);
        next_cell();
        changed |= key_choice(bench, parameter.key);
        next_cell();
        if (parameter.kind == ParameterKind::number) {
            ImGui::SetNextItemWidth(px(60));
            changed |= number_box("Least", parameter.range.x, 0.01f, "%.2f", -1e6f, parameter.range.y);
            ImGui::SameLine(0.0f, px(4));
            ImGui::SetNextItemWidth(px(60));
            changed |= number_box("Most", parameter.range.y, 0.01f, "%.2f", parameter.range.x);
        }
        if (changed) bench.editor.changed("edit parameter");
    }

    static void draw_value(Workbench& bench, const ParameterSpec& parameter) {
        if (parameter.kind == ParameterKind::trigger) {
            if (button("Fire")) bench.input.press(parameter.name);
            return;
        }
        const bool is_held = bench.input.values.contains(parameter.name);
        if (chip("Hold", is_held)) {
            if (bench.input.values.erase(parameter.name) == 0)
                bench.hold(parameter.name, bench.actor().get(parameter.name));
        }
        tooltip("While it is held, the keys and the controllers do not set it");
        ImGui::SameLine();
        float value = bench.input.value(parameter.name, bench.actor().get(parameter.name));
        bool is_on = value > 0.5f;
        if (parameter.kind == ParameterKind::flag) {
            if (toggle("On", is_on)) bench.hold(parameter.name, is_on ? 1.0f : 0.0f);
        } else if (slider("", value, {parameter.range.x, parameter.range.y})) {
            bench.hold(parameter.name, value);
        }
    }
};

}  // namespace

std::unique_ptr<Panel> panels::parameters() {
    return std::make_unique<ParametersPanel>();
}

}  // namespace sinew::viewer
