#pragma once

#include "renderer/gl/device.h"
#include "renderer/gl/frame.h"

namespace sinew::gl {

/// Clears the frame's viewport: to the haze if `opaque`, and else to nothing.
void clear_view(const Frame& frame, bool opaque);

/// The sky, the floor, and the shadow that the casters throw on it. Draw it before anything else.
void draw_backdrop(Device& device, const Frame& frame, std::span<const Bounds> casters);

}  // namespace sinew::gl
