#include "app/viewer/window.h"

#include <algorithm>
#include <cstdlib>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "renderer/system/offscreen_context.h"
#include "sinew/error.h"

namespace sinew::viewer {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no cause given";
}

std::optional<float> scale_from_environment() {
    const char* text = std::getenv("SINEW_UI_SCALE");
    const float scale = text ? std::strtof(text, nullptr) : 0.0f;
    if (!(scale > 0.0f)) return std::nullopt;
    return std::clamp(scale, 0.5f, 4.0f);
}

std::string name_of(int key) {
    if ((key >= GLFW_KEY_A && key <= GLFW_KEY_Z) || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)) {
        return {static_cast<char>(key)};
    }
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
    switch (key) {
        case GLFW_KEY_SPACE: return "Space";
        case GLFW_KEY_COMMA: return "Comma";
        case GLFW_KEY_PERIOD: return "Period";
        case GLFW_KEY_TAB: return "Tab";
        case GLFW_KEY_ESCAPE: return "Escape";
        case GLFW_KEY_ENTER: return "Enter";
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_UP: return "Up";
        case GLFW_KEY_DOWN: return "Down";
        case GLFW_KEY_LEFT: return "Left";
        case GLFW_KEY_RIGHT: return "Right";
        case GLFW_KEY_LEFT_SHIFT:
        case GLFW_KEY_RIGHT_SHIFT: return "Shift";
        default: return {};
    }
}

/// Movement keys go by position, but Ctrl+Z must follow the letter on the key.
std::string printed_name(int key, int scancode) {
    const char* printed = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (printed && printed[0] >= 'a' && printed[0] <= 'z') return {static_cast<char>(printed[0] - 'a' + 'A')};
    return name_of(key);
}

std::optional<Gamepad> first_gamepad() {
    for (int id = GLFW_JOYSTICK_1; id <= GLFW_JOYSTICK_LAST; ++id) {
        GLFWgamepadstate state;
        if (!glfwGetGamepadState(id, &state)) continue;
        Gamepad pad{{state.axes[GLFW_GAMEPAD_AXIS_LEFT_X], -state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
                    {state.axes[GLFW_GAMEPAD_AXIS_RIGHT_X], -state.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]},
                    0.5f + 0.5f * state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER]};
        if (state.buttons[GLFW_GAMEPAD_BUTTON_A]) pad.buttons.insert("PadA");
        if (state.buttons[GLFW_GAMEPAD_BUTTON_B]) pad.buttons.insert("PadB");
        if (state.buttons[GLFW_GAMEPAD_BUTTON_X]) pad.buttons.insert("PadX");
        if (state.buttons[GLFW_GAMEPAD_BUTTON_Y]) pad.buttons.insert("PadY");
        return pad;
    }
    return std::nullopt;
}

Window& owner_of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

std::string key_label(std::string_view name) {
    const int key = name == "," ? GLFW_KEY_COMMA : name == "." ? GLFW_KEY_PERIOD : name.size() == 1 ? name[0] : 0;
    const bool goes_by_position =
        key == GLFW_KEY_COMMA || key == GLFW_KEY_PERIOD || (key >= GLFW_KEY_A && key <= GLFW_KEY_Z);
    const char* printed = goes_by_position ? glfwGetKeyName(key, 0) : nullptr;
    if (printed) return printed[0] >= 'a' && printed[0] <= 'z' ? printed_name(key, 0) : printed;
    return name.starts_with("Shift+") ? "Shift+" + key_label(name.substr(6)) : std::string(name);
}

Window::Window(glm::ivec2 size) {
    if (!glfwInit()) {
        throw MachineError(fmt::format("cannot open a window ({}); `sinew play` needs none", last_glfw_error()));
    }
    const std::optional<float> scale = scale_from_environment();
    if (scale) size = glm::ivec2(glm::vec2(size) * *scale);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale ? GLFW_FALSE : GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Sinew");
    for (const auto& [major, minor] : wanted_gl_versions) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
        if (!window_) window_ = glfwCreateWindow(size.x, size.y, "Sinew", nullptr, nullptr);
    }
    if (!window_) throw MachineError(fmt::format("cannot open a window with OpenGL 3.3 ({})", last_glfw_error()));
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    listen();
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    // GLFW is left to end with the process. Terminating it unloads Mesa's driver, whose memory then counts as leaked.
    glfwDestroyWindow(window_);
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        owner_of(window).strokes_.push_back({key, scancode, action, modifiers});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        owner_of(window).strokes_.push_back({.character = character});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        owner_of(window).dropped_.assign(paths, paths + count);
    });
}

void Window::take_strokes(WindowEvents& events) {
    // A key changes at most once a frame, so that slow frames lose no tap. Letters on their way into a text box arrive
    // as characters and need not wait. Dear ImGui's later releases put off a key that follows characters until the next
    // frame; so does this, or Enter would be seen before the text box had finished.
    const bool typing = ImGui::GetIO().WantTextInput;
    bool has_typed = false;
    std::set<int> changed;
    for (; !strokes_.empty(); strokes_.pop_front()) {
        const Stroke stroke = strokes_.front();
        if (stroke.character != 0) {
            ImGui_ImplGlfw_CharCallback(window_, stroke.character);
            has_typed = typing;
            continue;
        }
        const bool control = (stroke.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0;
        const bool is_text = typing && !control && stroke.key < GLFW_KEY_ESCAPE;
        const bool lets_go_of_modifier = stroke.action == GLFW_RELEASE && stroke.key >= GLFW_KEY_LEFT_SHIFT;
        if (lets_go_of_modifier && !changed.empty()) return;
        if (is_text && stroke.action != GLFW_RELEASE) continue;
        const bool is_shift = stroke.key == GLFW_KEY_LEFT_SHIFT || stroke.key == GLFW_KEY_RIGHT_SHIFT;
        if (has_typed && !is_text && !is_shift) return;
        if (!is_text && stroke.action != GLFW_REPEAT && !changed.insert(stroke.key).second) return;

        ImGui_ImplGlfw_KeyCallback(window_, stroke.key, stroke.scancode, stroke.action, stroke.modifiers);
        if (stroke.action == GLFW_RELEASE) {
            held_.erase(stroke.key);
            continue;
        }
        if (stroke.action == GLFW_PRESS && !control) held_.insert(stroke.key);
        events.presses.push_back({control ? printed_name(stroke.key, stroke.scancode) : name_of(stroke.key), control,
                                  (stroke.modifiers & GLFW_MOD_SHIFT) != 0, stroke.action == GLFW_REPEAT});
    }
}

WindowEvents Window::poll(double seconds) {
    if (seconds > 0.0 && strokes_.empty()) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
    measure_pixel_ratio();
    WindowEvents events;
    take_strokes(events);
    for (const int key : held_) events.held.insert(name_of(key));
    events.held.erase("");
    events.gamepad = first_gamepad();
    events.dropped.swap(dropped_);
    events.wants_to_close = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return events;
}

glm::ivec2 Window::framebuffer_size() const {
    glm::ivec2 size{0};
    if (!glfwGetWindowAttrib(window_, GLFW_ICONIFIED)) glfwGetFramebufferSize(window_, &size.x, &size.y);
    return size;
}

void Window::measure_pixel_ratio() {
    // Each size is asked of the display afresh, so a resize may fall between them. The last ratio then stands.
    int before = 0;
    int after = 0;
    glfwGetWindowSize(window_, &before, nullptr);
    const int pixels = framebuffer_size().x;
    glfwGetWindowSize(window_, &after, nullptr);
    if (before != after || before <= 0) return;
    const float ratio = static_cast<float>(pixels) / static_cast<float>(before);
    if (ratio >= 1.0f && ratio <= 4.0f) pixel_ratio_ = ratio;
}

float Window::content_scale() const {
    float scale = 1.0f;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale_from_environment().value_or(std::clamp(scale, 1.0f, 4.0f));
}

void Window::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    glfwSetWindowTitle(window_, title.c_str());
}

void Window::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::GetIO().DisplayFramebufferScale = {pixel_ratio_, pixel_ratio_};
    ImGui::NewFrame();
}

void Window::draw_ui() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::present() {
    glfwSwapBuffers(window_);
}

Window::Function Window::find_gl_function(const char* name) {
    return glfwGetProcAddress(name);
}

}  // namespace sinew::viewer
