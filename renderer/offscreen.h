#pragma once

#include "renderer/renderer.h"

namespace sinew {

/// An OpenGL 3.3 core context through EGL, with no window or display server, current on the thread that made it.
class OffscreenContext {
public:
    /// Throws MachineError, saying what to install, if there is none to be had.
    OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();

    static Renderer::Function function(const char* name);

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

/// All that a command needs: `OffscreenRenderer offscreen; offscreen.renderer.render(list, 1280, 720)`.
struct OffscreenRenderer {
    OffscreenContext context;
    Renderer renderer{OffscreenContext::function};
};

}  // namespace sinew
