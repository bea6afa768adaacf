#include "renderer/system/offscreen_context.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "sinew/error.h"

namespace sinew {
namespace {

/// Each GPU, then Mesa's surfaceless platform, then the default. The surfaceless one falls back on software without a
/// word, even when there is a GPU that another driver runs.
std::vector<EGLDisplay> displays_to_try() {
    const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto query_string =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (query_devices && query_string && !std::getenv("LIBGL_ALWAYS_SOFTWARE"))
        query_devices(devices.size(), devices.data(), &count);
    std::vector<EGLDisplay> displays;
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
        const char* extensions = query_string(device, EGL_EXTENSIONS);
        if (extensions && std::strstr(extensions, "EGL_MESA_device_software")) continue;
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    displays.push_back(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    return displays;
}

EGLContext open_context(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return EGL_NO_CONTEXT;
    const std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                                       EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    eglChooseConfig(display, wanted.data(), &config, 1, &found);
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = EGL_NO_CONTEXT;
    for (const auto& [major, minor] : wanted_gl_versions) {
        // A core profile is the default.
        const std::array version{EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor, EGL_NONE};
        if (context == EGL_NO_CONTEXT)
            context = eglCreateContext(display, found > 0 ? config : nullptr, EGL_NO_CONTEXT, version.data());
    }
    if (context == EGL_NO_CONTEXT) return context;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) return context;
    eglDestroyContext(display, context);
    return EGL_NO_CONTEXT;
}

}  // namespace

OffscreenContext::OffscreenContext() {
    for (EGLDisplay display : displays_to_try()) {
        display_ = display;
        context_ = open_context(display);
        if (context_ != EGL_NO_CONTEXT) return;
    }
    throw MachineError(
        "cannot draw offscreen: EGL offers no OpenGL 3.3 context. Install a graphics driver, or Mesa's software one "
        "(on Debian: libegl-mesa0 and libgl1-mesa-dri)");
}

// The display stays open, as it is shared by every context in the process.
OffscreenContext::~OffscreenContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

GlFunction OffscreenContext::function(const char* name) {
    return eglGetProcAddress(name);
}

}  // namespace sinew
