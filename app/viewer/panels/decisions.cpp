#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/shell.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/decisions.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

class DecisionsPanel : public Panel {
    void draw(Workbench& bench) override {
        const std::shared_ptr<const Project> project = bench.editor.project();
        if (project->is_pack()) return paragraph("A pack holds a finished character, so nothing is left to decide.");
        draw_model_choice(bench, *project);
        region("decisions", {}, [&] {
            for (const Decision& decision : project->decisions) draw_decision(bench, *project, decision);
        });
    }

    static void draw_model_choice(Workbench& bench, const Project& project) {
        const Sources& sources = *project.sources;
        if (sources.other_models.empty()) return;
        std::string model = sources.model_names.front();
        std::vector<std::string> models = sources.other_models;
        models.insert(models.begin(), model);
        caption("Character", "The others that came with this one");
        if (name_choice("Character", model, models))
            bench.shell.wanted_edit = {with_model(project, model), "choose the character"};
    }

    static void draw_decision(Workbench& bench, const Project& project, const Decision& decision) {
        const Id id(decision.name.c_str());
        const NameScope scope(decision.name);
        meter(fmt::format("{}: {}", decision.name, decision.choice), decision.confidence,
              fmt::format("{:.0f}%", 100.0f * decision.confidence),
              decision.confidence < Decision::sure ? colour::warning : colour::accent);
        if (decision.runner_up.empty()) return ImGui::Spacing();
        if (chip(fmt::format("Use {} instead", decision.runner_up), false, colour::accent))
            bench.shell.wanted_edit = {with_runner_up(project, decision.name), "choose the " + decision.name};
        name_last_item("Runner-up");
        ImGui::Spacing();
    }
};

}  // namespace

std::unique_ptr<Panel> panels::decisions() {
    return std::make_unique<DecisionsPanel>();
}

}  // namespace sinew::viewer
