#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sinew/files.h"

namespace sinew {

/// Changes ASCII letters only, so UTF-8 stays whole.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Whether `to_text` had to spell out a byte of it.
[[nodiscard]] bool has_undecoded_bytes(std::string_view text);

/// Whether the name ends as a picture's does, in a format that Sinew reads.
[[nodiscard]] bool is_picture_file(const std::filesystem::path& path);

/// Decodes a URI's codes, such as %20.
[[nodiscard]] std::string from_uri(std::string uri);

/// A number as exporters write it, with a point or a comma. None unless the whole word is one.
[[nodiscard]] std::optional<double> to_number(std::string_view word);

/// Removes and gives the next word, passing over any of `separators`. Empty at the end.
[[nodiscard]] std::string_view take_word(std::string_view& text, std::string_view separators = " \t\r\n");

/// "1 joint" or "3 joints". `plural` is for nouns that take more than an s.
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// The first few names in quotes, and how many more there are.
[[nodiscard]] std::string listed(std::span<const std::string> names);

/// In the unit that suits it, such as "3.2 mm".
[[nodiscard]] std::string length_text(double metres);

}  // namespace sinew
