#include <array>
#include <filesystem>
#include <memory>

#include <fontconfig/fontconfig.h>

#include "renderer/system/fonts.h"

namespace sinew {
namespace {

bool is_readable_outline(const FcPattern* font, FontFace& face) {
    FcChar8* file = nullptr;
    FcBool has_colour = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &has_colour);
    FcPatternGetInteger(font, FC_INDEX, 0, &face.index);
    if (has_colour || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) return false;
    face.file = reinterpret_cast<const char*>(file);
    face.index &= 0xffff;  // The upper half names an instance of a variable font.
    const std::filesystem::path extension = std::filesystem::path(face.file).extension();
    std::error_code ignored;
    return (extension == ".ttf" || extension == ".otf" || extension == ".ttc") &&
           std::filesystem::is_regular_file(face.file, ignored);
}

}  // namespace

std::vector<FontFace> find_fonts(FontWeight weight, std::set<char32_t> wanted) {
    constexpr std::array descriptions{"Inter,sans-serif", "Inter,sans-serif:medium", "Inter,sans-serif:semibold"};
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
        FcNameParse(reinterpret_cast<const FcChar8*>(descriptions[static_cast<int>(weight)])), FcPatternDestroy);
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultNoMatch;
    const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
        FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);

    std::vector<FontFace> faces;
    for (int i = 0; fonts && i < fonts->nfont && (faces.empty() || !wanted.empty()); ++i) {
        FontFace face;
        FcCharSet* characters = nullptr;
        if (FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch) continue;
        if (!is_readable_outline(fonts->fonts[i], face)) continue;
        const auto has = [characters](char32_t character) { return FcCharSetHasChar(characters, character); };
        if (take_characters(face, wanted, has) || faces.empty()) faces.push_back(std::move(face));
    }
    return faces;
}

}  // namespace sinew
