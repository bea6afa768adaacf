#pragma once

#include <string_view>

#include "renderer/image.h"

namespace sinew {

/// UTF-8 text, each line centred, on a dark rounded plate, in the system's font. Empty if the system has none.
/// `colour` is linear.
[[nodiscard]] Image draw_caption(std::string_view text, float line_pixels, const glm::vec3& colour);

}  // namespace sinew
