#pragma once

#include <string>
#include <string_view>

namespace sinew::test {

/// With a byte order mark.
inline std::string utf16_file(std::u16string_view text, bool is_big_endian = false) {
    std::string bytes;
    for (const char16_t unit : u'\uFEFF' + std::u16string(text)) {
        for (const int shift : {0, 8}) bytes += static_cast<char>(unit >> (is_big_endian ? 8 - shift : shift));
    }
    return bytes;
}

}  // namespace sinew::test
