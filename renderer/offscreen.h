#pragma once

#include "renderer/renderer.h"
#include "renderer/system/offscreen_context.h"

namespace sinew {

/// All that a command needs: `OffscreenRenderer offscreen; offscreen.renderer.render(list, 1280, 720)`.
struct OffscreenRenderer {
    OffscreenContext context;
    Renderer renderer{OffscreenContext::function};
};

}  // namespace sinew
