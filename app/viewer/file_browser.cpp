#include "app/viewer/file_browser.h"

#include <algorithm>
#include <cfloat>
#include <utility>

#include <fmt/core.h>

#include "anim/platform/system.h"
#include "app/viewer/ui/widgets.h"
#include "import/text.h"

namespace sinew::viewer {
namespace {

namespace fs = std::filesystem;
using namespace ui;

fs::path home_folder() {
    const fs::path home = system_folders().home;
    return home.empty() ? "/" : home;
}

fs::path expand_home(const std::string& typed) {
    return typed == "~" ? home_folder() : typed.starts_with("~/") ? home_folder() / typed.substr(2) : fs::path(typed);
}

void draw_icon(const Rect& area, bool is_folder) {
    const Rect icon = Rect::around(area.centre(), is_folder ? px(14, 11) : px(9, 12));
    const ImU32 ink = is_folder ? colour::accent : colour::faint;
    if (is_folder) canvas().AddRectFilled(icon.min, icon.at(0.45f, 0.5f), ink, px(1.5f));
    canvas().AddRectFilled(icon.at(0.0f, is_folder ? 0.2f : 0.0f), icon.max, ink, px(1.5f));
}

}  // namespace

FileBrowser::FileBrowser(Request request) : request_(std::move(request)) {
    std::error_code ignored;
    const fs::path start = fs::absolute(request_.start.empty() ? "." : request_.start, ignored);
    const bool is_folder = fs::is_directory(start, ignored);
    enter(is_folder ? start : start.parent_path());
    if (is_writing() && !is_folder) name_ = start.filename().string();
}

void FileBrowser::enter(const fs::path& folder) {
    std::error_code error;
    fs::directory_iterator entry(folder, error);
    complaint_ = error ? fmt::format("{}: {}", folder.string(), error.message()) : "";
    if (error) return;

    folder_ = fs::weakly_canonical(folder, error);
    entries_.clear();
    selected_.clear();
    if (!is_writing()) name_.clear();
    for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
        std::error_code unreadable;
        const std::string name = entry->path().filename().string();
        const bool is_folder = entry->is_directory(unreadable);
        if (name.starts_with('.') || !(is_folder || request_.lists(entry->path()))) continue;
        const std::uintmax_t bytes = is_folder ? 0 : entry->file_size(unreadable);
        entries_.push_back({name, is_folder, is_folder || unreadable ? "" : bytes_text(bytes)});
    }
    std::ranges::sort(entries_, {}, [](const Entry& one) { return std::pair(!one.is_folder, lower_case(one.name)); });
}

bool FileBrowser::draw() {
    dialog(request_.title, 640, [&] {
        draw_folder_bar();
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::well);
        region("entries", {0.0f, std::min(px(320), ImGui::GetIO().DisplaySize.y * 0.5f)}, [&] {
            ImGui::Dummy(px(0, 1));
            for_visible_rows(entries_.size(), [&](int row) { draw_entry(entries_[row]); });
        });
        ImGui::PopStyleColor();
        draw_footer();
        if (!is_open_) ImGui::CloseCurrentPopup();
    });
    if (!next_folder_.empty()) enter(std::exchange(next_folder_, {}));
    return is_open_;
}

void FileBrowser::finish() const {
    if (!chosen_.empty()) request_.chosen(chosen_);
}

void FileBrowser::draw_folder_bar() {
    if (button("Up")) next_folder_ = folder_.parent_path();
    ImGui::SameLine();
    if (button("Home")) next_folder_ = home_folder();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    std::string typed = folder_.string();
    if (name_box("Folder", typed)) next_folder_ = expand_home(typed);
}

void FileBrowser::draw_entry(const Entry& entry) {
    ImGui::Selectable("##entry", selected_.contains(entry.name), ImGuiSelectableFlags_DontClosePopups);
    name_last_item(entry.name);
    Rect row = last_item().inset(px(8), 0.0f);
    draw_icon(row.cut_left(px(24)), entry.is_folder);
    draw_text(row.cut_right(px(80)), entry.size, {colour::dim, Align::right});
    draw_text(row.inset(px(4), 0.0f), to_text(entry.name));
    if (!ImGui::IsItemClicked()) return;

    if (!ImGui::GetIO().KeyCtrl || is_writing()) selected_.clear();
    if (!selected_.insert(entry.name).second) selected_.erase(entry.name);
    if (!is_writing() || !entry.is_folder) name_ = selected_.size() == 1 ? *selected_.begin() : "";
    if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return;
    if (entry.is_folder) {
        next_folder_ = folder_ / entry.name;
    } else {
        accept();
    }
}

void FileBrowser::draw_footer() {
    caption("Name");
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    const std::string hint =
        selected_.size() > 1 ? counted(selected_.size(), "item") + " selected" : "A name or a path";
    if (text_box("Name", name_, hint.c_str())) selected_.clear();
    const bool entered = ImGui::IsItemDeactivated() && was_pressed("Enter");

    const char* advice =
        is_writing() ? "" : "Open a folder for all that is in it. Ctrl and a click picks several files.";
    paragraph(complaint_.empty() ? advice : complaint_, complaint_.empty() ? colour::dim : colour::warning);
    const bool is_warned = !may_replace_.empty() && !complaint_.empty();
    const bool has_choice = !name_.empty() || !selected_.empty();
    const char* action = is_writing() ? (is_warned ? "Replace" : "Save") : has_choice ? "Open" : "Open this folder";
    if (primary_button(action) || entered) accept();
    ImGui::SameLine();
    if (button("Cancel") || was_pressed("Escape")) is_open_ = false;
}

void FileBrowser::accept() {
    std::error_code ignored;
    fs::path path = folder_ / expand_home(name_);
    wants_focus_ = true;
    if (!is_writing()) {
        if (selected_.empty() && !fs::exists(path, ignored)) {
            complaint_ = fmt::format("There is no {}.", path.string());
            return;
        }
        for (const std::string& name : selected_) chosen_.push_back(folder_ / name);
        if (selected_.empty()) chosen_ = {path};
        is_open_ = false;
        return;
    }
    if (fs::is_directory(path, ignored)) {
        next_folder_ = path;
        return name_.clear();
    }
    if (lower_case(path.extension().string()) != fs::path("name" + request_.ending).extension())
        path += request_.ending;
    if (fs::exists(path, ignored) && std::exchange(may_replace_, path) != path) {
        complaint_ = fmt::format("{} is there already.", path.filename().string());
        return;
    }
    chosen_ = {path};
    is_open_ = false;
}

}  // namespace sinew::viewer
