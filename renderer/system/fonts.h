#pragma once

#include <set>
#include <string>
#include <vector>

// fontconfig_fonts.cpp defines this where there is Fontconfig, and folder_fonts.cpp elsewhere.
namespace sinew {

enum class FontWeight { regular, medium, semibold };

struct FontFace {
    std::string file;
    int index = 0;
    std::vector<char32_t> characters;  ///< Those asked for that it is the first to have.
};

/// Inter, or else the system's sans-serif, and then as many others as it takes to cover `wanted`.
[[nodiscard]] std::vector<FontFace> find_fonts(FontWeight weight, std::set<char32_t> wanted);

/// Moves to a face those of `wanted` that it has. Gives whether there were any.
[[nodiscard]] bool take_characters(FontFace& face, std::set<char32_t>& wanted, const auto& has) {
    std::erase_if(wanted,
                  [&](char32_t character) { return has(character) && face.characters.emplace_back(character); });
    return !face.characters.empty();
}

}  // namespace sinew
