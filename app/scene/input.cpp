#include "app/scene/input.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "sinew/error.h"
#include "sinew/names.h"

namespace sinew {
namespace {

const std::vector<std::string>& named_keys() {
    static const std::vector<std::string> names{"Shift", "Ctrl", "Alt",   "Space", "Enter", "Tab",  "Up",
                                                "Down",  "Left", "Right", "PadA",  "PadB",  "PadX", "PadY"};
    return names;
}

char upper(char letter) {
    return static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
}

std::vector<std::string_view> split_chord(std::string_view chord) {
    std::vector<std::string_view> names;
    for (std::size_t plus = 0; plus != std::string_view::npos; chord.remove_prefix(plus + 1)) {
        plus = chord.find('+');
        names.push_back(chord.substr(0, plus));
    }
    return names;
}

}  // namespace

bool Input::holds(std::string_view chord) const {
    if (keys.empty()) return false;
    return std::ranges::all_of(split_chord(chord),
                               [&](std::string_view name) { return keys.contains(key_name(name)); });
}

float Input::value(std::string_view name, float otherwise) const noexcept {
    const auto found = values.find(name);
    return found == values.end() ? otherwise : found->second;
}

std::string key_name(std::string_view name) {
    if (name.size() == 1 && std::isalnum(static_cast<unsigned char>(name[0]))) return {upper(name[0])};
    for (const std::string& known : named_keys()) {
        if (std::ranges::equal(known, name, {}, upper, upper)) return known;
    }
    return {};
}

std::set<std::string, std::less<>> keys_of(std::string_view chord) {
    std::set<std::string, std::less<>> keys;
    for (const std::string_view name : split_chord(chord)) {
        std::string key = key_name(name);
        if (key.empty()) throw Error(unknown_name("key", name, named_keys()));
        keys.insert(std::move(key));
    }
    return keys;
}

}  // namespace sinew
