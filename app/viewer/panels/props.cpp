#include "app/viewer/gizmo.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/spec_form.h"
#include "app/viewer/workbench.h"
#include "project/appearance.h"
#include "project/source_paths.h"
#include "renderer/draw_list.h"
#include "sinew/attachment.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::vector<std::string> point_names(const Character& character) {
    std::vector<std::string> names;
    names.reserve(attach_point_count(character));
    for (int point = 0; point < attach_point_count(character); ++point)
        names.emplace_back(attach_point_name(character, AttachPointId{point}));
    return names;
}

/// A change to a prop makes the whole model again, so a drag moves only its place in the palette until it is let go.
class PropsPanel : public Panel {
    void draw(Workbench& bench) override {
        if (bench.project().is_pack()) return paragraph("A pack's props are part of its model.");
        const std::vector<std::string> points = point_names(bench.project().character);
        if (points.empty()) return paragraph("This rig has no attach point yet. Set-up, then Points, adds one.");
        std::vector<PropSpec>& props = bench.editor.document().appearance.props;
        if (button("Add a prop…", "A mesh from another file, carried by an attach point")) browse(bench, points);
        if (std::exchange(count_, props.size()) != props.size()) chosen_ = props.size() - 1;
        for (std::size_t index = 0; index < props.size(); ++index) {
            const Id id(index);
            if (list_row(std::filesystem::path(props[index].file.path).filename().string(), index == chosen_))
                chosen_ = index;
        }
        if (chosen_ >= props.size()) return;

        ImGui::Spacing();
        if (!is_edited_) draft_ = props[chosen_];
        is_edited_ |= SpecForm{[&points](std::string_view) { return std::vector(points); }}.draw(draft_);
        if (is_edited_ && !ImGui::IsAnyItemActive() && !gizmo_.is_held()) {
            props[chosen_] = draft_;
            bench.editor.changed("place prop");
            is_edited_ = false;
        }
        if (button("Delete")) {
            props.erase(props.begin() + static_cast<std::ptrdiff_t>(chosen_));
            bench.editor.changed("delete prop");
        }
        paragraph("Drag the arrows and rings in the picture to place it. Space holds the character still.");
    }

    static void browse(Workbench& bench, const std::vector<std::string>& points) {
        const std::string point = index_of(points, "hand_right") >= 0 ? "hand_right" : points.front();
        const auto add = [&shell = bench.shell, project = bench.editor.project(),
                          point](const FileBrowser::Paths& chosen) {
            CharacterFile authored = project->authored;
            const float height = project->character.description().body.height;
            shell.attempt([&] {
                for (const std::filesystem::path& path : chosen) {
                    authored.appearance.props.push_back({.file = {written_path(path, project->path)},
                                                         .point = point,
                                                         .scale = carried_scale(path, height)});
                }
                shell.wanted_edit = {std::move(authored), "add prop"};
            });
        };
        bench.shell.browser.emplace(FileBrowser::Request{"Add a prop", bench.home_folder(), "", is_model_file, add});
    }

    /// Null unless the chosen prop is in the picture.
    [[nodiscard]] const Appearance::Prop* shown_prop(const Workbench& bench, const DrawList& list) const {
        const Appearance* appearance = bench.project().appearance.get();
        const bool is_shown = appearance && chosen_ < appearance->props.size() && !list.figures.empty() &&
                              list.figures.front().model == appearance->model && !draft_.file.path.empty();
        return is_shown ? &appearance->props[chosen_] : nullptr;
    }

    void decorate(const Workbench& bench, DrawList& list) override {
        const Appearance::Prop* prop = shown_prop(bench, list);
        if (!prop) return;
        Figure& figure = list.figures.front();
        figure.palette[prop->slot] = figure.model_pose[figure.model->skin[prop->slot].joint] * prop->joint_from_point *
                                     to_affine(point_from_prop(draft_));
    }

    void overlay(Workbench& bench, const DrawList& list, const Rect& view) override {
        const Appearance::Prop* prop = shown_prop(bench, list);
        if (!prop) return;
        const Figure& figure = list.figures.front();
        const std::optional<Transform> change =
            gizmo_.update(figure.world_from_model * figure.palette[prop->slot], true, view, list.camera);
        if (!change) return;
        const glm::quat turn = point_from_prop(draft_).rotation;
        draft_.offset = glm::round((draft_.offset + turn * change->translation) * 1e4f) / 1e4f;
        if (change->rotation != no_rotation)
            draft_.rotation = glm::round(glm::degrees(glm::eulerAngles(turn * change->rotation)) * 100.0f) / 100.0f;
        is_edited_ = true;
    }

    std::size_t chosen_ = 0;
    std::size_t count_ = 0;
    PropSpec draft_;
    bool is_edited_ = false;
    Gizmo gizmo_;
};

}  // namespace

std::unique_ptr<Panel> panels::props() {
    return std::make_unique<PropsPanel>();
}

}  // namespace sinew::viewer
