#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "renderer/system/offscreen_context.h"
#include "sinew/error.h"

namespace sinew {

OffscreenContext::OffscreenContext() {
    if (glfwInit()) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        for (const auto& [major, minor] : wanted_gl_versions) {
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
            if (!context_) context_ = glfwCreateWindow(1, 1, "Sinew", nullptr, nullptr);
        }
        glfwDefaultWindowHints();
    }
    if (!context_) throw MachineError("cannot draw offscreen: there is no OpenGL 3.3. Install a graphics driver");
    glfwMakeContextCurrent(static_cast<GLFWwindow*>(context_));
}

OffscreenContext::~OffscreenContext() {
    glfwDestroyWindow(static_cast<GLFWwindow*>(context_));
}

GlFunction OffscreenContext::function(const char* name) {
    return glfwGetProcAddress(name);
}

}  // namespace sinew
