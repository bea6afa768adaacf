#include "renderer/text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include <unicode/utf8.h>
#include <glm/exponential.hpp>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include "renderer/system/fonts.h"
#include "renderer/system/read_bytes.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr std::size_t longest_caption = 400;  // Bytes.
constexpr glm::vec4 plate_colour{0.075f, 0.09f, 0.125f, 0.8f};

struct Font {
    std::vector<unsigned char> bytes;
    stbtt_fontinfo info{};
    bool usable = false;
};

/// The file, and the face within it, that the system offers for a character.
std::pair<std::string, int> match_font(char32_t character) {
    const std::vector<FontFace> faces = find_fonts(FontWeight::medium, {character});
    if (faces.empty()) return {};
    return {faces.back().file, faces.back().index};
}

void load_font(Font& font, const std::string& file, int face) {
    font.bytes = read_bytes(file);
    const int offset = font.bytes.size() > 16 ? stbtt_GetFontOffsetForIndex(font.bytes.data(), face) : -1;
    font.usable = offset >= 0 && stbtt_InitFont(&font.info, font.bytes.data(), offset) != 0;
}

/// Null if the system has no font.
const stbtt_fontinfo* font_for(char32_t character) {
    static std::mutex mutex;
    static std::map<std::pair<std::string, int>, Font> by_file;
    static std::map<char32_t, const Font*> by_character;

    const std::lock_guard lock(mutex);
    const Font*& font = by_character[character < 128 ? U'a' : character];
    if (font == nullptr) {
        const std::pair<std::string, int> match = match_font(character < 128 ? U'a' : character);
        if (!by_file.contains(match)) load_font(by_file[match], match.first, match.second);
        font = &by_file[match];
    }
    return font->usable ? &font->info : nullptr;
}

struct Glyph {
    const stbtt_fontinfo* font;
    int character;
    float scale;
    float x;
};

struct TextLine {
    std::vector<Glyph> glyphs;
    float width = 0.0f;
};

std::vector<TextLine> lay_out(std::string_view text, float em_pixels) {
    std::vector<TextLine> lines(1);
    while (!text.empty()) {
        const char32_t character = take_character(text);
        if (character == '\n') {
            lines.emplace_back();
        } else if (const stbtt_fontinfo* font = font_for(character)) {
            const Glyph glyph{font, static_cast<int>(character), stbtt_ScaleForMappingEmToPixels(font, em_pixels),
                              lines.back().width};
            int advance = 0;
            stbtt_GetCodepointHMetrics(font, glyph.character, &advance, nullptr);
            lines.back().glyphs.push_back(glyph);
            lines.back().width += glyph.scale * advance;
        }
    }
    return lines;
}

void paint(Image& image, int x, int y, const glm::vec4& colour) {
    if (x < 0 || y < 0 || x >= image.width || y >= image.height || colour.a <= 0.0f) return;
    std::uint8_t* pixel = image.at(x, y);
    const float kept = pixel[3] / 255.0f * (1.0f - colour.a);
    for (int c = 0; c < 3; ++c)
        pixel[c] = std::lround((255.0f * colour[c] * colour.a + pixel[c] * kept) / (colour.a + kept));
    pixel[3] = std::lround(255.0f * (colour.a + kept));
}

void paint_plate(Image& image, float radius) {
    const glm::vec2 half = 0.5f * glm::vec2(image.width, image.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const float outside =
                glm::length(glm::max(glm::abs(glm::vec2(x, y) + 0.5f - half) - half + radius, 0.0f)) - radius;
            paint(image, x, y, plate_colour * glm::vec4(1.0f, 1.0f, 1.0f, std::clamp(0.5f - outside, 0.0f, 1.0f)));
        }
    }
}

void paint_glyph(Image& image, const Glyph& glyph, float line_start, int baseline, const glm::vec3& colour) {
    const float x = line_start + glyph.x;
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(glyph.font, glyph.scale, glyph.scale, x - std::floor(x),
                                                            0.0f, glyph.character, &width, &height, &left, &top);
    for (int i = 0; cover != nullptr && i < width * height; ++i) {
        paint(image, static_cast<int>(x) + left + i % width, baseline + top + i / width,
              glm::vec4(colour, cover[i] / 255.0f));
    }
    stbtt_FreeBitmap(cover, nullptr);
}

}  // namespace

char32_t take_character(std::string_view& text) noexcept {
    std::int32_t length = 0;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(text.data(), length, static_cast<std::int32_t>(text.size()), character);
    text.remove_prefix(length);
    return character;
}

Image draw_caption(std::string_view text, float line_pixels, const glm::vec3& colour) {
    const std::vector<TextLine> lines = lay_out(text.substr(0, longest_caption), 0.76f * line_pixels);
    const float widest = std::ranges::max(lines, {}, &TextLine::width).width;
    if (widest <= 0.0f) return {};

    const float padding = 0.22f * line_pixels;
    Image image(static_cast<int>(widest + 4.0f * padding),
                static_cast<int>(lines.size() * line_pixels + 2.0f * padding));
    paint_plate(image, 1.4f * padding);
    const glm::vec3 displayed = glm::pow(glm::clamp(colour, 0.0f, 1.0f), glm::vec3(1.0f / 2.2f));
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const int baseline = static_cast<int>(std::lround(padding + (row + 0.75f) * line_pixels));
        const float start = 0.5f * (image.width - lines[row].width);
        for (const Glyph& glyph : lines[row].glyphs) paint_glyph(image, glyph, start, baseline, displayed);
    }
    return image;
}

}  // namespace sinew
