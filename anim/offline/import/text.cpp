#include "import/text.h"

#include <algorithm>
#include <charconv>
#include <new>

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>

namespace sinew {

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string to_text(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const auto size = static_cast<std::int32_t>(bytes.size());
    std::int32_t mark = 0;
    const char* marked = size > 0 ? ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status) : nullptr;
    const icu::LocalUConverterPointer decoder(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
    ucnv_setToUCallBack(decoder.getAlias(), UCNV_TO_U_CALLBACK_ESCAPE, nullptr, nullptr, nullptr, &status);

    // UnicodeString's own decoding never returns if the last byte's spelling overflows its buffer, so measure first.
    const auto decode = [&](char16_t* out, std::int32_t room) {
        return ucnv_toUChars(decoder.getAlias(), out, room, bytes.data() + mark, size - mark, &status);
    };
    const std::int32_t length = decode(nullptr, 0);
    if (status == U_BUFFER_OVERFLOW_ERROR) status = U_ZERO_ERROR;
    icu::UnicodeString decoded;
    decoded.releaseBuffer(decode(decoded.getBuffer(length), length));
    icu::UnicodeString composed;
    if (const auto* nfc = icu::Normalizer2::getNFCInstance(status)) nfc->normalize(decoded, composed, status);
    if (U_FAILURE(status)) throw std::bad_alloc();
    std::string text;
    return composed.toUTF8String(text);
}

bool has_undecoded_bytes(std::string_view text) {
    return text.find("%X") != std::string_view::npos;
}

bool is_picture_file(const std::filesystem::path& path) {
    constexpr std::array endings{".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".psd", ".gif", ".pcx"};
    return std::ranges::count(endings, lower_case(path.extension().string())) > 0;
}

std::string from_uri(std::string uri) {
    for (std::size_t at = uri.find('%'); at < uri.size() - 2 && uri.size() > 2; at = uri.find('%', at + 1)) {
        unsigned char byte = 0;
        const char* digits = &uri[at + 1];
        if (std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2)
            uri.replace(at, 3, 1, static_cast<char>(byte));
    }
    return uri;
}

std::optional<double> to_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0.0;
    const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
    const std::size_t read = end - word.data();
    if (error != std::errc::invalid_argument && read == word.size()) return value;
    if (read >= word.size() || word[read] != ',' || word.find_first_of(".,") != word.find_last_of(".,")) return {};
    return to_number(std::string(word).replace(read, 1, "."));
}

std::string_view take_word(std::string_view& text, std::string_view separators) {
    const auto is_separator = [separators](char letter) { return std::ranges::count(separators, letter) > 0; };
    const auto first = std::find_if_not(text.begin(), text.end(), is_separator);
    const auto last = std::find_if(first, text.end(), is_separator);
    text = {last, text.end()};
    return {first, last};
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
