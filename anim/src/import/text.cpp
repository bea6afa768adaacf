#include "import/text.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "sinew/error.h"

namespace sinew {
namespace {

/// The length of the well-formed sequence that `text` starts with, or 0.
std::size_t sequence_length(std::string_view text) {
    const auto byte = [text](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
    const int lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < least || byte(1) > most) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (std::size_t i = 2; i < length; ++i) {
        if ((byte(i) & 0xC0) != 0x80) return 0;
    }
    return length;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string to_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        const auto byte = static_cast<unsigned char>(text.front());
        if (length > 0) {
            result += text.substr(0, length);
        } else {
            result += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string decode_marked_text(std::string bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
    const bool is_big_endian = bytes.starts_with("\xFE\xFF");
    if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const auto high = static_cast<unsigned char>(bytes[is_big_endian ? at : at + 1]);
        const auto low = static_cast<unsigned char>(bytes[is_big_endian ? at + 1 : at]);
        units += static_cast<char16_t>(high << 8 | low);
    }
    try {
        // The one converter in the standard library that is not deprecated.
        const std::u8string text = std::filesystem::path(units).u8string();
        return {text.begin(), text.end()};
    } catch (const std::system_error&) {
        throw Error("its UTF-16 text is damaged");
    }
}

std::string without_percent_codes(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool is_code = text.size() >= 3 && text.front() == '%' &&
                             std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
        result += is_code ? static_cast<char>(byte) : text.front();
        text.remove_prefix(is_code ? 3 : 1);
    }
    return result;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string listed(std::span<const std::string> names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 4);
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", names[i]);
    return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::string length_text(double metres) {
    if (metres < 0.01) return fmt::format("{:.2g} mm", metres * 1000.0);
    if (metres < 1.0) return fmt::format("{:.1f} cm", metres * 100.0);
    return fmt::format("{:.3g} {}", metres < 999.0 ? metres : metres / 1000.0, metres < 999.0 ? "m" : "km");
}

}  // namespace sinew
