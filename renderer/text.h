#pragma once

#include <string_view>

#include "renderer/image.h"

namespace sinew {

/// Removes and gives the first character of some UTF-8, which must not be empty.
char32_t take_character(std::string_view& text) noexcept;

/// UTF-8 text, each line centred, on a dark rounded plate, in the system's font. Empty if the system has none.
/// `colour` is linear.
[[nodiscard]] Image draw_caption(std::string_view text, float line_pixels, const glm::vec3& colour);

}  // namespace sinew
