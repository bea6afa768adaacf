#pragma once

#include <optional>

#include "import/fbx/objects.h"
#include "import/formats/curve.h"

namespace sinew::fbx {

/// An AnimationCurve object, with its tangents worked out. None if it has no keys.
[[nodiscard]] std::optional<KeyCurve> read_curve(const Objects& objects, const Record& record);

}  // namespace sinew::fbx
