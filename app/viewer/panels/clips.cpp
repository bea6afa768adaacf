#include <algorithm>
#include <cfloat>
#include <cmath>

#include <fmt/core.h>

#include "analysis/analysis.h"
#include "app/viewer/editing/clip_edits.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "import/text.h"
#include "project/queries.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

std::string roles_of(const CharacterFile& document, const std::string& clip) {
    std::string roles;
    for (const RoleSpec& role : document.roles) {
        if (role.clip == clip) roles += (roles.empty() ? "" : ", ") + role.name;
    }
    return roles;
}

void draw_matched(const Project& project, int clip) {
    const int source = source_clip(project, clip);
    if (source < 0) return;
    const AnalysedClip& analysed = project.analysis->clips[source];
    if (!analysed.is_retargeted && analysed.source_index < 0) return;
    if (analysed.is_retargeted) {
        text("map", colour::accent);
        return tooltip("Made for another skeleton, and retargeted: see the Retarget panel");
    }
    const ImportedClip& authored = project.sources->clips[analysed.source_index];
    const std::size_t matched = authored.matched_joints.size();
    text(fmt::format("{}/{}", matched, matched + authored.unmatched_joints.size()),
         authored.unmatched_joints.empty() ? colour::dim : colour::warning);
}

void draw_role_menu(Workbench& bench, const std::string& clip) {
    CharacterFile& document = bench.editor.document();
    for (const std::string& role : role_names()) {
        const Id id(role.c_str());
        const std::string holder = document.role(role);
        if (!menu_item(role, holder, holder == clip)) continue;
        document.set_role(role, holder == clip ? "" : clip);
        bench.editor.changed("assign role");
    }
}

void draw_edit_menu(Workbench& bench, const std::string& clip) {
    const int index = clip_index(bench.project(), clip);
    if (index < 0 || bench.project().is_pack()) return ImGui::CloseCurrentPopup();
    CharacterFile& document = bench.editor.document();
    const std::vector<std::string> names = names_of(bench.description().clips);
    const auto select = [&](std::string name, const char* what) {
        bench.selection.clip = bench.input.clip = std::move(name);
        bench.editor.changed(what);
        ImGui::CloseCurrentPopup();
    };

    ImGui::SetNextItemWidth(px(220));
    if (std::string name = clip; name_box("Name", name) && !name.empty() && name != clip) {
        if (index_of(names, name) >= 0 || document.find_clip(name))
            return bench.notify(fmt::format("There is a clip called \"{}\" already.", name), Severity::warning);
        const ClipSpec* spec = document.find_clip(clip);
        rename_clip(document, clip, name, !spec || (spec->from.empty() && !spec->borrowed));
        return select(name, "rename clip");
    }
    const bool is_additive = bench.description().clips[index].is_additive();
    const auto copy = [&](const char* title, const char* suffix, bool enabled, const auto& change) {
        const Id id(title);
        if (!menu_item(title, {}, false, enabled)) return;
        ClipSpec& spec = add_copy(document, clip, suffix, names);
        change(spec);
        select(spec.name, "add clip");
    };
    copy("Duplicate", "_copy", true, [](ClipSpec&) {});
    copy("Mirror", "_mirrored", !is_additive, [](ClipSpec& spec) { spec.mirror = true; });
    copy("Reverse", "_reversed", true, [](ClipSpec& spec) { spec.reverse = true; });
    copy("Make additive", "_additive", !is_additive, [](ClipSpec& spec) { spec.additive.emplace(); });
    ImGui::Separator();
    const auto leave_out = [&](const char* title, std::vector<std::string> clips) {
        const Id id(title);
        std::erase_if(clips, [&](const std::string& name) { return is_used(document, name); });
        if (!menu_item(title, clips.empty() ? "in use" : counted(clips.size(), "clip"), false, !clips.empty())) return;
        for (const std::string& name : clips) document.edit_clip(name).leave_out = true;
        bench.editor.changed("leave out");
    };
    leave_out("Leave out", {clip});
    leave_out("Leave out all that are unused", names);
}

void draw_left_out(Workbench& bench) {
    std::vector<ClipSpec>& specs = bench.editor.document().clips;
    std::vector<std::string> names;
    for (const ClipSpec& spec : specs) {
        if (spec.leave_out) names.push_back(spec.name);
    }
    std::string name;
    if (names.empty()) return;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!name_choice("Bring back", name, names, (counted(names.size(), "clip") + " left out").c_str()) || name.empty())
        return;
    bench.editor.document().edit_clip(name).leave_out = false;
    bench.editor.changed("bring back clip");
}

class ClipsPanel : public Panel {
    void draw(Workbench& bench) override {
        const std::vector<Clip>& clips = bench.description().clips;
        draw_left_out(bench);
        if (clips.empty()) return paragraph("There are no clips. File, then Add clips, brings some in.");
        ImGui::SetNextItemWidth(room().width() - px(186));
        text_box("Search", search_, fmt::format("Search {} clips", clips.size()).c_str());
        const bool is_searching = ImGui::IsItemActive();
        ImGui::SameLine();
        draw_buttons(bench);

        std::vector<int> shown;
        for (int i = 0; i < std::ssize(clips); ++i) {
            if (matches(clips[i].name, search_) || matches(roles_of(bench.document(), clips[i].name), search_)) {
                shown.push_back(i);
            }
        }
        const int stepped_to = is_searching || !keyboard_is_taken() ? step_selection(bench, shown) : -1;
        draw_table(bench, shown, stepped_to);
        if (wants_menu_) ImGui::OpenPopup("roles");
        ImGui::SetNextWindowSizeConstraints({}, {FLT_MAX, ImGui::GetIO().DisplaySize.y * 0.7f});
        popup("roles", [&] { draw_role_menu(bench, bench.selection.clip); });
        popup("edit", [&] { draw_edit_menu(bench, std::string(bench.selection.clip)); });
    }

    void draw_buttons(Workbench& bench) {
        const int selected = clip_index(bench.project(), bench.selection.clip);
        const Disabled nothing_selected(selected < 0);
        if (button("Sheet", "Saves the selected clip's contact sheet as a PNG")) bench.shell.wanted_sheet = selected;
        ImGui::SameLine();
        const Disabled is_pack(!bench.project().analysis);
        wants_menu_ = button("Role…", "Gives the selected clip a part in the graph. So does right-clicking it.");
        ImGui::SameLine();
        if (button("Edit…", "Rename, copy, mirror, reverse or leave out the selected clip")) ImGui::OpenPopup("edit");
    }

    /// Returns the row that an arrow key moved to, or -1.
    static int step_selection(Workbench& bench, const std::vector<int>& shown) {
        const int step = static_cast<int>(was_pressed("Down", true)) - static_cast<int>(was_pressed("Up", true));
        if (step == 0 || shown.empty()) return -1;
        const auto selected = std::ranges::find(shown, clip_index(bench.project(), bench.selection.clip));
        const int last = static_cast<int>(shown.size()) - 1;
        const int row =
            selected == shown.end() ? 0 : std::clamp(static_cast<int>(selected - shown.begin()) + step, 0, last);
        bench.preview(bench.description().clips[shown[row]].name);
        return row;
    }

    void draw_table(Workbench& bench, const std::vector<int>& shown, int scroll_to) {
        if (!begin_table("clips",
                         {{"Clip and role", -1, "Click to preview. The up and down arrows move through the list."},
                          {"Length", 42, "Seconds"},
                          {"Loop", 28, "Whether it repeats"},
                          {"m/s", 32, "Ground speed in metres a second"},
                          {"Foot", 28, "The foot that lands first"},
                          {"Joints", 44, "Of the joints that it animates, how many the model has"}})) {
            return;
        }
        const float pitch = ImGui::GetTextLineHeight() + 2.0f * ImGui::GetStyle().CellPadding.y;
        if (scroll_to >= 0) {
            const float top = static_cast<float>(scroll_to) * pitch;
            const float spare = std::max(ImGui::GetWindowHeight() - 2.5f * pitch, 0.0f);
            ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top - spare, top));
        }
        for_visible_rows(shown.size(), [&](int row) { draw_row(bench, shown[row]); });
        ImGui::EndTable();
    }

    void draw_row(Workbench& bench, int index) {
        const Clip& clip = bench.description().clips[index];
        ImGui::TableNextRow();
        next_cell();
        Rect tag = room().cut_top(ImGui::GetTextLineHeight());
        if (list_row(clip.name, clip.name == bench.selection.clip)) bench.preview(clip.name);
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && bench.project().analysis) {
            bench.selection.clip = clip.name;
            wants_menu_ = true;
        }
        tag.min.x += text_width(clip.name) + px(6);
        const std::string roles = roles_of(bench.document(), clip.name);
        const bool fits =
            draw_text(tag, roles == clip.name ? "role" : roles, {colour::accent, Align::right, small_font()});
        if (!fits || roles == clip.name) tooltip("Role: " + roles);

        const float speed = std::hypot(clip.velocity().x, clip.velocity().y);
        const ClipFacts* facts = clip_facts(bench.project(), index);
        const auto first_step = std::ranges::min_element(clip.foot_downs) - clip.foot_downs.begin();
        const bool starts_left = facts ? facts->starts_left : first_step % 2 == 0;
        for (const std::string& cell : {fmt::format("{:.2f}", clip.duration), std::string(clip.loops ? "yes" : ""),
                                        speed > 0.005f ? fmt::format("{:.2f}", speed) : "",
                                        std::string(clip.foot_downs.empty() ? ""
                                                    : starts_left           ? "L"
                                                                            : "R")}) {
            next_cell();
            text(cell, colour::dim);
        }
        next_cell();
        draw_matched(bench.project(), index);
    }

    std::string search_;
    bool wants_menu_ = false;
};

}  // namespace

std::unique_ptr<Panel> panels::clips() {
    return std::make_unique<ClipsPanel>();
}

}  // namespace sinew::viewer
