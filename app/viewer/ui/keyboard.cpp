#include "app/viewer/ui/keyboard.h"

#include <algorithm>
#include <sstream>

#include <imgui.h>

namespace sinew::ui {
namespace {

std::vector<viewer::KeyPress>& this_frames_presses() {
    static std::vector<viewer::KeyPress> presses;
    return presses;
}

}  // namespace

void set_key_presses(std::vector<viewer::KeyPress> presses) {
    this_frames_presses() = std::move(presses);
}

bool was_pressed(std::string_view chord, bool counts_repeats) {
    const std::string_view key = chord.substr(chord.rfind('+') + 1);
    const bool control = chord.starts_with("Ctrl+");
    const bool shift = chord.find("Shift+") != std::string_view::npos;
    return std::ranges::any_of(this_frames_presses(), [&](const viewer::KeyPress& press) {
        // Shift may be down for running, so it only tells apart the shortcuts that have Ctrl.
        return press.key == key && press.control == control && (!control || press.shift == shift) &&
               (counts_repeats || !press.repeats);
    });
}

bool keyboard_is_taken() {
    return ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

std::vector<std::string> split_keys(const std::string& hint) {
    std::vector<std::string> keys;
    std::istringstream stream(hint);
    for (std::string key; stream >> key;) keys.push_back(key);
    return keys;
}

}  // namespace sinew::ui
