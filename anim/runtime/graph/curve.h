#pragma once

#include <algorithm>

#include "sinew/graph_spec.h"

namespace sinew {

/// From 0 to 1 as `progress` goes from 0 to 1.
[[nodiscard]] inline float ease(Curve curve, float progress) noexcept {
    const float t = std::clamp(progress, 0.0f, 1.0f);
    switch (curve) {
        case Curve::ease_in: return t * t;
        case Curve::ease_out: return t * (2.0f - t);
        case Curve::ease_in_out: return t * t * (3.0f - 2.0f * t);
        case Curve::linear: break;
    }
    return t;
}

}  // namespace sinew
