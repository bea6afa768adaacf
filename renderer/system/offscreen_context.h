#pragma once

#include <array>
#include <utility>

// egl_context.cpp defines this where there is EGL, and window_context.cpp elsewhere.
namespace sinew {

using GlFunction = void (*)();

/// To ask for in turn: some drivers give exactly the version that is asked for.
constexpr std::array<std::pair<int, int>, 2> wanted_gl_versions{{{4, 3}, {3, 3}}};

/// An OpenGL core context that shows nothing, current on the thread that made it.
class OffscreenContext {
public:
    /// Throws MachineError, saying what to install, if there is none to be had.
    OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();

    static GlFunction function(const char* name);

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace sinew
