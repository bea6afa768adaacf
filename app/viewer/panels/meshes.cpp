#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "project/appearance.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// The meshes of one node.
struct MeshRow {
    std::string name;
    std::size_t triangles = 0;
    bool shows = false;
    bool shows_unasked = false;
};

std::vector<MeshRow> mesh_rows(const Project& project) {
    std::vector<MeshRow> rows;
    const auto add = [&rows](const std::string& name, const Mesh& mesh, bool shows, bool shows_unasked) {
        auto row = std::ranges::find(rows, name, &MeshRow::name);
        if (row == rows.end()) row = rows.insert(row, {name});
        *row = {name, row->triangles + mesh.indices.size() / 3, row->shows || shows,
                row->shows_unasked || shows_unasked};
    };
    if (project.is_pack()) {
        for (const Mesh& mesh : project.character.model().meshes) add(mesh.name, mesh, true, true);
        for (const Mesh& mesh : project.character.model().hidden_meshes) add(mesh.name, mesh, false, false);
        return rows;
    }
    const Appearance& appearance = *project.appearance;
    for (int mesh = 0; mesh < std::ssize(project.sources->mesh_notes); ++mesh) {
        add(project.sources->mesh_notes[mesh].name, project.sources->model->meshes[mesh],
            std::ranges::count(appearance.source_meshes, mesh) > 0, appearance.shows_unasked[mesh]);
    }
    return rows;
}

class MeshesPanel : public Panel {
    void draw(Workbench& bench) override {
        std::vector<MeshRow> rows = mesh_rows(bench.project());
        if (rows.empty()) return paragraph("This rig has no mesh.");
        if (const std::string& copyright = bench.description().model->copyright; !copyright.empty())
            paragraph(copyright);
        const Disabled is_pack(bench.project().is_pack());
        if (!bench.project().is_pack()) draw_levels(bench);
        region("meshes", {}, [&] { for_visible_rows(rows.size(), [&](int row) { draw_row(bench, rows[row]); }); });
    }

    static void draw_levels(Workbench& bench) {
        const int coarsest =
            std::ranges::max(bench.project().sources->mesh_notes, {}, &MeshNote::first_detail).first_detail;
        if (coarsest == 0) return;
        std::vector<std::string> levels;
        for (int level = 0; level <= coarsest; ++level) levels.push_back(fmt::format("LOD {}", level));
        if (chip_row(levels, bench.editor.document().appearance.detail))
            bench.editor.changed("choose the level of detail");
    }

    static void draw_row(Workbench& bench, MeshRow& row) {
        if (switch_row(row.name, counted(row.triangles, "triangle"), row.shows)) {
            AppearanceSpec& appearance = bench.editor.document().appearance;
            std::erase(appearance.hide, row.name);
            std::erase(appearance.show, row.name);
            if (row.shows != row.shows_unasked) (row.shows ? appearance.show : appearance.hide).push_back(row.name);
            bench.editor.changed(row.shows ? "show mesh" : "hide mesh");
        }
    }
};

}  // namespace

std::unique_ptr<Panel> panels::meshes() {
    return std::make_unique<MeshesPanel>();
}

}  // namespace sinew::viewer
