#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

struct GLFWwindow;

namespace sinew::viewer {

/// Keys are named as in key scripts: W, 1, Space, Shift, Comma, F12...
struct KeyPress {
    std::string key;
    bool control = false;
    bool shift = false;
    bool repeats = false;
};

struct Gamepad {
    glm::vec2 left_stick{0.0f};  ///< Right and up, from -1 to 1.
    glm::vec2 right_stick{0.0f};
    float right_trigger = 0.0f;     ///< From 0 to 1.
    std::set<std::string> buttons;  ///< PadA, PadB, PadX and PadY.
};

/// What the user did since the last frame.
struct WindowEvents {
    std::vector<KeyPress> presses;
    std::set<std::string> held;
    std::optional<Gamepad> gamepad;
    std::vector<std::filesystem::path> dropped;
    bool wants_to_close = false;
};

/// What is printed on a key. Keys are named by their places on a US keyboard, so on an AZERTY one "W" gives "Z".
[[nodiscard]] std::string key_label(std::string_view name);

/// The window with its OpenGL 3.3 context and Dear ImGui's back ends. One at a time.
class Window {
public:
    /// `size` is before HiDPI scaling. Throws MachineError if there is no display or no OpenGL 3.3.
    explicit Window(glm::ivec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Waits up to `seconds` if nothing has happened. A key is down for at least one frame, however short the tap.
    [[nodiscard]] WindowEvents poll(double seconds);

    /// In pixels; 0 while minimised.
    [[nodiscard]] glm::ivec2 framebuffer_size() const;

    /// Pixels for each unit of the mouse's coordinates, as of the last `poll`.
    [[nodiscard]] float pixel_ratio() const { return pixel_ratio_; }

    /// The monitor's HiDPI scale, or the environment's SINEW_UI_SCALE.
    [[nodiscard]] float content_scale() const;

    void set_title(const std::string& title);
    void begin_frame();

    /// Draws Dear ImGui's frame over what is in the window.
    void draw_ui();
    void present();

    using Function = void (*)();
    static Function find_gl_function(const char* name);

private:
    /// A key's change, or a typed character if `character` is not 0.
    struct Stroke {
        int key = 0;
        int scancode = 0;
        int action = 0;
        int modifiers = 0;
        unsigned character = 0;
    };

    void listen();
    void measure_pixel_ratio();
    void take_strokes(WindowEvents& events);

    GLFWwindow* window_ = nullptr;
    float pixel_ratio_ = 1.0f;
    std::string title_;
    std::deque<Stroke> strokes_;
    std::set<int> held_;
    std::vector<std::filesystem::path> dropped_;
};

}  // namespace sinew::viewer
