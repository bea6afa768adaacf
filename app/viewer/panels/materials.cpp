#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "project/source_paths.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::string kind_of(const Material& material) {
    const char* shading = material.toon ? "toon" : material.is_unlit ? "unlit" : "";
    const char* alpha = material.is_translucent ? "translucent" : material.alpha_cutoff > 0.0f ? "cut out" : "";
    return fmt::format("{}{}{}", shading, *shading != 0 && *alpha != 0 ? ", " : "", alpha);
}

class MaterialsPanel : public Panel {
    void draw(Workbench& bench) override {
        constexpr std::array views{"Materials",  "Normals",   "UVs",       "Base colour", "Opacity",
                                   "Normal map", "Roughness", "Metalness", "Occlusion",   "Emission"};
        caption("Show", "One thing that goes into the materials, unlit");
        choice("Show", view_, views);
        if (!bench.project().is_pack()) draw_missing(bench);
        const Model& model = *bench.description().model;
        for (std::size_t index = 0; index < model.materials.size(); ++index) {
            const Id id(index);
            draw_material(bench, model, index);
        }
    }

    void decorate(const Workbench&, DrawList& list) override {
        for (Figure& figure : list.figures) figure.surface = static_cast<SurfaceView>(view_);
    }

    static void draw_missing(Workbench& bench) {
        const std::vector<std::string>& missing = bench.project().sources->missing_textures;
        std::vector<std::string> names = missing;
        for (const TextureSpec& texture : bench.document().appearance.textures) {
            if (index_of(names, texture.name) < 0) names.push_back(texture.name);
        }
        for (const std::string& name : names) {
            const Id id(name.c_str());
            const NameScope scope(name);
            if (button("Find…", "Chooses a picture to use for this texture")) browse_for(bench, name);
            ImGui::SameLine();
            const bool is_missing = index_of(missing, name) >= 0;
            text(name + (is_missing ? " is missing" : " is reassigned"), is_missing ? colour::warning : colour::dim);
        }
    }

    static void browse_for(Workbench& bench, const std::string& name) {
        const auto assign = [&shell = bench.shell, project = bench.editor.project(),
                             name](const FileBrowser::Paths& chosen) {
            CharacterFile authored = project->authored;
            std::erase_if(authored.appearance.textures,
                          [&](const TextureSpec& texture) { return texture.name == name; });
            authored.appearance.textures.push_back({name, {written_path(chosen.front(), project->path)}});
            shell.wanted_edit = {std::move(authored), "reassign texture"};
        };
        bench.shell.browser.emplace(
            FileBrowser::Request{"Find the texture", bench.home_folder(), "", is_picture_file, assign});
    }

    static void draw_material(Workbench& bench, const Model& model, std::size_t index) {
        const Material& material = model.materials[index];
        std::vector<std::string>& hidden = bench.editor.document().appearance.hide_materials;
        {
            // A prop's materials come after the model's own, and go with the prop.
            const Disabled is_fixed(bench.project().is_pack() ||
                                    index >= bench.project().sources->model->materials.size());
            if (bool shows = index_of(hidden, material.name) < 0; switch_row(material.name, kind_of(material), shows)) {
                shows ? static_cast<void>(std::erase(hidden, material.name)) : hidden.push_back(material.name);
                bench.editor.changed(shows ? "show material" : "hide material");
            }
        }
        ImGui::Indent(px(33));
        ImGui::PushFont(small_font());
        const auto draw_map = [&model](const char* use, int texture) {
            if (texture >= 0) figure(use, model.textures[texture].name);
        };
        draw_map("Colour", material.texture);
        draw_map("Normals", material.normal_map.texture);
        draw_map("Roughness, metalness", material.surface_map.texture);
        draw_map("Occlusion", material.occlusion_map.texture);
        draw_map("Emission", material.emission_map.texture);
        if (material.surface_map.texture < 0 && !material.toon && !material.is_unlit)
            figure("Roughness, metalness", fmt::format("{:.2f}, {:.2f}", material.roughness, material.metalness));
        ImGui::PopFont();
        ImGui::Unindent(px(33));
    }

    int view_ = 0;
};

}  // namespace

std::unique_ptr<Panel> panels::materials() {
    return std::make_unique<MaterialsPanel>();
}

}  // namespace sinew::viewer
