#pragma once

#include <string>

#include "sinew/model.h"

namespace sinew {

/// Why a picture cannot be used, to follow its name; empty if it can. One in a format that a `Texture` does not
/// promise, WebP or PCX, is turned into pixels.
[[nodiscard]] std::string admit_picture(Texture& picture);

/// As RGBA pixels. Its width is 0 if it cannot be decoded.
[[nodiscard]] Texture decoded(const Texture& texture);

/// Pixels become a PNG file. A file stays as it is.
[[nodiscard]] Texture encoded(Texture texture);

/// False only if it surely has none.
[[nodiscard]] bool may_have_alpha(const Texture& texture);

}  // namespace sinew
