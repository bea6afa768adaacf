#include "app/viewer/ui/fonts.h"

#include <cmath>
#include <filesystem>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>

namespace sinew::ui {
namespace {

/// A font file and the characters taken from it, as Dear ImGui's zero-ended ranges.
struct Face {
    std::string file;
    int index = 0;
    std::vector<ImWchar> ranges;
};

struct Atlas {
    std::set<FcChar32> extra_characters{0x2022, 0x2026, 0x2192};  ///< Past Latin-1.
    bool is_stale = true;
    float scale = 0.0f;
    float pixel_ratio = 0.0f;
    std::list<Face> faces;  ///< Dear ImGui keeps pointers to their ranges.
    ImFont* bold = nullptr;
    ImFont* small = nullptr;
};

Atlas& atlas() {
    static Atlas only;
    return only;
}

bool is_readable_outline(const FcPattern* font, Face& face) {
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

/// The best font first, then as many others as it takes to cover `wanted`.
std::vector<Face> find_faces(const char* description, std::set<FcChar32> wanted) {
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
        FcNameParse(reinterpret_cast<const FcChar8*>(description)), FcPatternDestroy);
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultNoMatch;
    const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
        FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);

    std::vector<Face> faces;
    for (int i = 0; fonts && i < fonts->nfont && (faces.empty() || !wanted.empty()); ++i) {
        Face face;
        FcCharSet* characters = nullptr;
        if (FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch) continue;
        if (!is_readable_outline(fonts->fonts[i], face)) continue;
        if (faces.empty()) face.ranges = {0x20, 0xff};
        std::erase_if(wanted, [&](FcChar32 character) {
            if (!FcCharSetHasChar(characters, character)) return false;
            face.ranges.insert(face.ranges.end(), 2, static_cast<ImWchar>(character));
            return true;
        });
        if (face.ranges.empty()) continue;
        face.ranges.push_back(0);
        faces.push_back(std::move(face));
    }
    return faces;
}

ImFont* add_font(const char* description, float size) {
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = std::round(size * atlas().scale * atlas().pixel_ratio);
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;  // Light text on a dark ground looks thin when blended in sRGB.
    ImFont* font = nullptr;
    for (Face& found : find_faces(description, atlas().extra_characters)) {
        const Face& face = atlas().faces.emplace_back(std::move(found));
        config.FontNo = face.index;
        config.MergeMode = font != nullptr;
        font = fonts.AddFontFromFileTTF(face.file.c_str(), config.SizePixels, &config, face.ranges.data());
    }
    return font ? font : fonts.AddFontDefault(&config);
}

}  // namespace

void update_fonts(float scale, float pixel_ratio) {
    Atlas& state = atlas();
    ImGuiIO& io = ImGui::GetIO();
    const bool is_loaded = !io.Fonts->Fonts.empty();
    if (is_loaded && !state.is_stale && state.scale == scale && state.pixel_ratio == pixel_ratio) return;
    state.is_stale = false;
    state.scale = scale;
    state.pixel_ratio = pixel_ratio;

    io.Fonts->Clear();
    state.faces.clear();
    add_font("Inter,sans-serif", 16.0f);
    state.bold = add_font("Inter,sans-serif:semibold", 16.0f);
    state.small = add_font("Inter,sans-serif:medium", 13.0f);
    io.FontGlobalScale = 1.0f / pixel_ratio;
#if IMGUI_VERSION_NUM < 19200  // Later back ends follow the atlas by themselves.
    if (!is_loaded) return;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

void need_glyphs(std::string_view text) {
    while (!text.empty()) {
        FcChar32 character = static_cast<unsigned char>(text.front());
        int length = 1;
        if (character >= 0x80) {
            length =
                FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &character, static_cast<int>(text.size()));
            if (length <= 0) return;
        }
        if (character > 0xff && character <= IM_UNICODE_CODEPOINT_MAX &&
            atlas().extra_characters.insert(character).second) {
            atlas().is_stale = true;
        }
        text.remove_prefix(static_cast<std::size_t>(length));
    }
}

ImFont* bold_font() {
    return atlas().bold;
}

ImFont* small_font() {
    return atlas().small;
}

}  // namespace sinew::ui
