#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace sinew {

/// Changes ASCII letters only, so UTF-8 stays whole.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Keeps valid UTF-8, and reads any other byte as Latin-1.
[[nodiscard]] std::string to_utf8(std::string_view text);

/// A text file's bytes as UTF-8, going by its byte order mark, which is dropped. Bytes with no mark are left as they
/// are. Throws Error if they are not the UTF-16 that the mark says.
[[nodiscard]] std::string decode_marked_text(std::string bytes);

/// Decodes a URI's codes, such as %20.
[[nodiscard]] std::string without_percent_codes(std::string_view text);

/// "1 joint" or "3 joints". `plural` is for nouns that take more than an s.
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// The first few names in quotes, and how many more there are.
[[nodiscard]] std::string listed(std::span<const std::string> names);

/// In the unit that suits it, such as "3.2 mm".
[[nodiscard]] std::string length_text(double metres);

}  // namespace sinew
