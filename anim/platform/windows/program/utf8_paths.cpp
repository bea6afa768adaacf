// MinGW's g++ 12 writes a path as UTF-8, but reads one through mbrtowc, whose C library knows no UTF-8. The linker puts
// this in its place. Later compilers read UTF-8 themselves.
#include <algorithm>
#include <cstdint>
#include <cwchar>

#include <unicode/utf16.h>
#include <unicode/utf8.h>

extern "C" std::size_t __wrap_mbrtowc(wchar_t* out, const char* bytes, std::size_t size, std::mbstate_t* waiting) {
    // A surrogate pair comes out over two calls, so its last byte is left for the second.
    if (waiting && *waiting != 0) {
        if (out) *out = static_cast<wchar_t>(*waiting);
        *waiting = 0;
        return 1;
    }
    if (!bytes || size == 0) return 0;
    std::int32_t length = 0;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, length, static_cast<std::int32_t>(std::min<std::size_t>(size, U8_MAX_LENGTH)), character);
    const bool is_pair = U16_LENGTH(character) == 2;
    if (out) *out = static_cast<wchar_t>(is_pair ? U16_LEAD(character) : character);
    if (is_pair && waiting) *waiting = U16_TRAIL(character);
    return character == 0 ? 0 : length - (is_pair && waiting ? 1 : 0);
}
