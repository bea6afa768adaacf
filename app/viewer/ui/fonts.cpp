#include "app/viewer/ui/fonts.h"

#include <cmath>
#include <list>
#include <set>
#include <vector>

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include "renderer/system/fonts.h"
#include "renderer/text.h"

namespace sinew::ui {
namespace {

struct Atlas {
    std::set<char32_t> extra_characters{0x2022, 0x2026, 0x2192};  ///< Past Latin-1.
    bool is_stale = true;
    float scale = 0.0f;
    float pixel_ratio = 0.0f;
    std::list<std::vector<ImWchar>> ranges;  ///< Dear ImGui keeps pointers to them.
    ImFont* bold = nullptr;
    ImFont* small = nullptr;
};

Atlas& atlas() {
    static Atlas only;
    return only;
}

ImFont* add_font(FontWeight weight, float size) {
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = std::round(size * atlas().scale * atlas().pixel_ratio);
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;  // Light text on a dark ground looks thin when blended in sRGB.
    ImFont* font = nullptr;
    for (const FontFace& face : find_fonts(weight, atlas().extra_characters)) {
        std::vector<ImWchar>& ranges = atlas().ranges.emplace_back();
        if (!font) ranges = {0x20, 0xff};
        for (const char32_t character : face.characters)
            ranges.insert(ranges.end(), 2, static_cast<ImWchar>(character));
        ranges.push_back(0);
        config.FontNo = face.index;
        config.MergeMode = font != nullptr;
        font = fonts.AddFontFromFileTTF(face.file.c_str(), config.SizePixels, &config, ranges.data());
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
    state.ranges.clear();
    add_font(FontWeight::regular, 16.0f);
    state.bold = add_font(FontWeight::semibold, 16.0f);
    state.small = add_font(FontWeight::medium, 13.0f);
    io.FontGlobalScale = 1.0f / pixel_ratio;
#if IMGUI_VERSION_NUM < 19200  // Later back ends follow the atlas by themselves.
    if (!is_loaded) return;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

void need_glyphs(std::string_view text) {
    while (!text.empty()) {
        const char32_t character = take_character(text);
        if (character > 0xff && character <= IM_UNICODE_CODEPOINT_MAX &&
            atlas().extra_characters.insert(character).second) {
            atlas().is_stale = true;
        }
    }
}

ImFont* bold_font() {
    return atlas().bold;
}

ImFont* small_font() {
    return atlas().small;
}

}  // namespace sinew::ui
