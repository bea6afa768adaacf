#include <array>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include "anim/platform/folders.h"
#include "renderer/system/fonts.h"
#include "renderer/system/read_bytes.h"

namespace sinew {

std::vector<FontFace> find_fonts(FontWeight weight, std::set<char32_t> wanted) {
    constexpr std::array inter{"Inter-Regular.otf", "Inter-Medium.otf", "Inter-SemiBold.otf"};
    // What Windows and then macOS come with, for Latin, Chinese, Japanese, Korean, Indic and Thai.
    constexpr std::array stock{"segoeui.ttf", "msyh.ttc",     "YuGothR.ttc",   "malgun.ttf",
                               "Nirmala.ttf", "LeelawUI.ttf", "Helvetica.ttc", "Supplemental/Arial Unicode.ttf"};
    std::vector files{data_folder() / "fonts" / inter[static_cast<int>(weight)]};
    for (const char* name : stock) files.push_back(system_folders().fonts / name);

    std::vector<FontFace> faces;
    for (const std::filesystem::path& file : files) {
        if (!faces.empty() && wanted.empty()) break;
        const std::vector<unsigned char> bytes = read_bytes(file);
        const int offset = bytes.size() > 16 ? stbtt_GetFontOffsetForIndex(bytes.data(), 0) : -1;
        stbtt_fontinfo font{};
        if (offset < 0 || stbtt_InitFont(&font, bytes.data(), offset) == 0) continue;
        FontFace face{file.string()};
        const auto has = [&font](char32_t character) {
            return stbtt_FindGlyphIndex(&font, static_cast<int>(character)) != 0;
        };
        if (take_characters(face, wanted, has) || faces.empty()) faces.push_back(std::move(face));
    }
    return faces;
}

}  // namespace sinew
