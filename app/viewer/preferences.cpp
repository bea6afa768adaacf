#include "app/viewer/preferences.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "sinew/files.h"

// A line for each setting: its name, then numbers or quoted strings.
namespace sinew::viewer {
namespace {

constexpr std::size_t max_recent = 10;
constexpr std::array<const char*, all_docks.size()> dock_names{"left", "upper_right", "lower_right", "bottom"};

std::vector<std::string> read_strings(std::istream& line) {
    std::vector<std::string> strings;
    for (std::string text; line >> std::quoted(text);) strings.push_back(text);
    return strings;
}

void read_sizes(std::istream& line, Layout& layout) {
    const auto read = [&](float& size, float least, float most) {
        if (float value = 0.0f; line >> value) size = std::clamp(value, least, most);
    };
    for (float* length : {&layout.left_width, &layout.right_width, &layout.bottom_height}) read(*length, 140, 4000);
    read(layout.upper_share, 0.15f, 0.85f);
}

/// The panel in front is listed first, and again in its place among the tabs.
void read_tabs(std::istream& line, Layout& layout, Dock dock) {
    const std::vector<std::string> names = read_strings(line);
    layout.of(dock) = {};
    for (std::size_t i = 1; i < names.size(); ++i) {
        layout.close(names[i]);
        layout.show(names[i], dock);
    }
    if (names.size() > 1 && layout.is_open(names.front())) layout.show(names.front(), dock);
}

}  // namespace

void Preferences::add_recent(const Inputs& inputs) {
    if (inputs.empty()) return;
    std::erase(recent, inputs);
    recent.insert(recent.begin(), inputs);
    if (recent.size() > max_recent) recent.pop_back();
}

Preferences read_preferences(const std::filesystem::path& file) {
    Preferences preferences;
    std::ifstream stream(file);
    for (std::string text; std::getline(stream, text);) {
        std::istringstream line(text);
        std::string name;
        line >> name;
        if (name == "sizes") read_sizes(line, preferences.layout);
        for (const Dock dock : all_docks) {
            if (name == dock_names[static_cast<std::size_t>(dock)]) read_tabs(line, preferences.layout, dock);
        }
        if (name != "recent" || preferences.recent.size() == max_recent) continue;
        const std::vector<std::string> paths = read_strings(line);
        if (!paths.empty()) preferences.recent.emplace_back(paths.begin(), paths.end());
    }
    return preferences;
}

void write_preferences(const Preferences& preferences, const std::filesystem::path& file) {
    const Layout& layout = preferences.layout;
    std::ostringstream text;
    text << "sizes " << layout.left_width << ' ' << layout.right_width << ' ' << layout.bottom_height << ' '
         << layout.upper_share << '\n';
    for (const Dock dock : all_docks) {
        text << dock_names[static_cast<std::size_t>(dock)] << ' ' << std::quoted(layout.of(dock).front);
        for (const std::string& panel : layout.of(dock).panels) text << ' ' << std::quoted(panel);
        text << '\n';
    }
    for (const Preferences::Inputs& inputs : preferences.recent) {
        text << "recent";
        for (const std::filesystem::path& path : inputs) text << ' ' << std::quoted(path.string());
        text << '\n';
    }
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    write_file_atomically(file, text.str());
}

}  // namespace sinew::viewer
