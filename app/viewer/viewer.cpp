#include "app/viewer/viewer.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <thread>
#include <utility>

#include <fmt/core.h>
#include <glad/gl.h>
#include <glm/geometric.hpp>

#include "anim/platform/folders.h"
#include "app/scene/recording/trace.h"
#include "app/scene/sheets.h"
#include "app/viewer/docks.h"
#include "app/viewer/files.h"
#include "app/viewer/shortcuts.h"
#include "app/viewer/top_bar.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/viewport.h"
#include "renderer/renderer.h"
#include "sinew/files.h"

namespace sinew::viewer {
namespace {

using namespace ui;
using Clock = std::chrono::steady_clock;

constexpr double longest_step = 0.1;            // After a stall, the scene carries on and does not leap.
constexpr double shortest_frame = 1.0 / 250.0;  // For displays that do not make us wait.

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::filesystem::path preferences_file() {
    return config_folder() / "viewer.txt";
}

std::filesystem::path screenshot_path() {
    std::array<char, 32> stamp{};
    const std::time_t now = std::time(nullptr);
    std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
    std::filesystem::path path = fmt::format("sinew-{}.png", stamp.data());
    for (int number = 2; std::filesystem::exists(path); ++number) {
        path = fmt::format("sinew-{}-{}.png", stamp.data(), number);
    }
    return std::filesystem::absolute(path);
}

void feed_input(Workbench& bench, const WindowEvents& events, double seconds) {
    Input now;
    for (const std::string& key : events.held) {
        if (!keyboard_is_taken() && key != "Space" && !key_name(key).empty()) now.keys.insert(key);
    }
    if (bench.shell.preferences.layout.is_in_front("Clips")) {
        for (const char* key : {"Up", "Down"}) now.keys.erase(key);
    }
    const Gamepad pad = events.gamepad.value_or(Gamepad{});
    now.keys.insert(pad.buttons.begin(), pad.buttons.end());
    if (glm::length(pad.right_stick) > 0.2f) {
        const glm::vec2 turn = pad.right_stick * static_cast<float>(seconds) * 2.2f;
        bench.look.orbit.turn(-turn.x, -0.5f * turn.y);
    }
    Input& input = bench.input;
    const auto sets_off = [](const Input& held) {
        return held.keys.contains("W") || glm::length(held.left_stick) > 0.4f;
    };
    const bool was_moving = sets_off(input);
    input.keys = std::move(now.keys);
    input.left_stick = pad.left_stick;
    input.right_trigger = pad.right_trigger;
    if (sets_off(input) && !was_moving) bench.take_the_wheel();
}

class Viewer {
public:
    Viewer(const ViewerOptions& options, Shell& shell, Files& files, Window& window, Clock::time_point launched)
        : options_(options),
          shell_(shell),
          files_(files),
          window_(window),
          launched_(launched),
          saved_(shell.preferences) {
        shell.device = renderer_.device_name();
    }

    void run() {
        for (Clock::time_point last = Clock::now(); !files_.has_quit();) {
            // While nothing moves, the cores are left to the loader or to other programs.
            const bool is_hidden = window_.framebuffer_size().x == 0 || window_.framebuffer_size().y == 0;
            const WindowEvents events = window_.poll(is_hidden ? 0.1 : !bench() || bench()->is_paused ? 0.03 : 0.0);
            const Clock::time_point start = Clock::now();
            shell_.costs.whole = seconds_since(std::exchange(last, start));
            frame(events, std::min(shell_.costs.whole, longest_step));
            if (options_.seconds_to_measure && bench() && measure(*options_.seconds_to_measure)) break;
            std::this_thread::sleep_until(start + std::chrono::duration<double>(shortest_frame));
        }
        save_preferences();
    }

private:
    [[nodiscard]] Workbench* bench() const { return files_.bench(); }

    /// Returns true once it has printed its report.
    bool measure(double seconds) {
        // A frame's length is known on the next, so the first two are left out: the first compiles the shaders.
        if (++frames_shown_ == 1)
            fmt::print("First frame after {:.2f} s, on {}\n", seconds_since(launched_), shell_.device);
        if (frames_shown_ > 2) tally_.add(bench()->player.timeline().live_scene().times(), shell_.costs);
        if (tally_.seconds() < seconds) return false;
        fmt::print("{}", tally_.report());
        return true;
    }

    void frame(const WindowEvents& events, double seconds) {
        set_key_presses(events.presses);
        if (events.wants_to_close) files_.quit();
        if (!events.dropped.empty() && bench()) files_.take_dropped(events.dropped);
        files_.update(seconds, ImGui::IsAnyMouseDown());
        if (bench()) play(events, seconds);
        if (!ImGui::IsAnyMouseDown()) save_preferences();

        const glm::ivec2 size = window_.framebuffer_size();
        if (size.x == 0 || size.y == 0) return;
        const Clock::time_point start = Clock::now();
        const float scale = window_.content_scale() / window_.pixel_ratio();
        if (std::exchange(scale_, scale) != scale) apply_theme(scale);
        update_fonts(scale, window_.pixel_ratio());
        window_.begin_frame();
        lay_out(static_cast<float>(seconds));
        shell_.costs.panels = seconds_since(start);

        const Clock::time_point drawing = Clock::now();
        draw(size);
        shell_.costs.drawing = seconds_since(drawing);
        write_widget_map();
    }

    void play(const WindowEvents& events, double seconds) {
        Workbench& open = *bench();
        if (std::exchange(generation_, files_.generation()) != files_.generation()) {
            docks_ = {};
            if (generation_ == 1 && options_.on_open) options_.on_open(open.player.scene(), open.look);
            if (generation_ == 1 && !options_.trace.empty()) trace_.emplace(options_.trace);
        }
        if (std::exchange(scene_, &open.player.entry()) != &open.player.entry()) introduce_scene(open);
        open.editor.apply(ImGui::IsAnyItemActive());
        feed_input(open, events, seconds);
        if (generation_ == 1 && options_.before_frame) options_.before_frame(open.player.scene(), open.input);
        if (open.advance(seconds) && trace_) {
            trace_->write(open.player.scene());
            trace_->flush();
        }
        window_.set_title(
            fmt::format("{}{} – Sinew", display_name(open.project()), open.editor.is_unsaved() ? " •" : ""));
    }

    void introduce_scene(Workbench& open) {
        if (scene_ == &scene_table().front()) return shell_.preferences.layout.close("Scene");
        open.show("Scene");
    }

    void lay_out(float seconds) {
        Rect area{{}, ImGui::GetIO().DisplaySize};
        view_ = {};
        if (!bench()) return draw_splash(area, files_.progress().value_or(Progress::Report{}));
        Workbench& open = *bench();
        screenshot_ = take_shortcuts(open);
        screenshot_ = std::max(screenshot_, draw_top_bar(open, files_, area));
        const Tiles tiles = shell_.preferences.layout.tile(area, scale_);
        docks_.draw(open, tiles, area);
        take_file_shortcuts(files_);

        view_ = tiles.viewport;
        const Rect strip = view_.cut_bottom(std::round(px(34)));
        window_at("##keys", strip, [&] { draw_key_strip(open, strip); });
        window_at("##viewport", view_, [&] {
            const NameScope scope("Viewport");
            // The status is made first, to get the mouse first, but drawn last. Its buttons may move the player.
            canvas().ChannelsSplit(2);
            canvas().ChannelsSetCurrent(1);
            draw_status(open, files_, view_, seconds);
            canvas().ChannelsSetCurrent(0);
            list_ = open.player.draw(open.look, view_.width() / view_.height(), renderer_.abilities());
            list_.camera.eye += open.pan;
            list_.camera.target += open.pan;
            docks_.decorate(open, list_);
            draw_labels(list_, view_);
            docks_.overlay(open, list_, view_);
            mouse_.update(open, view_, list_.camera);
            canvas().ChannelsMerge();
        });
        draw_key_list(open);
        if (!shell_.shows_keys) files_.draw_dialogs();
    }

    void draw(glm::ivec2 size) {
        // The panels have no backgrounds of their own: one clear costs a software rasteriser far less.
        const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(colour::panel);
        glDisable(GL_SCISSOR_TEST);
        glClearColor(ground.x, ground.y, ground.z, 1.0f);
        glClear(GL_COLOR_BUFFER_BIT);

        const float ratio = window_.pixel_ratio();
        const auto pixels = [&](float length) { return static_cast<int>(std::round(length * ratio)); };
        const Viewport viewport{pixels(view_.min.x), size.y - pixels(view_.max.y), pixels(view_.width()),
                                pixels(view_.height())};
        if (!view_.is_empty()) renderer_.draw(list_, viewport, {.labels = false});
        shell_.costs.triangles = renderer_.counts().triangles;
        shell_.costs.draws = renderer_.counts().draws;
        window_.draw_ui();
        if (screenshot_ != Screenshot::none) shell_.attempt([&] { save_screenshot(viewport, size); });
        window_.present();
        list_ = {};
        if (const int clip = std::exchange(shell_.wanted_sheet, -1); clip >= 0) {
            shell_.attempt([&] { save_picture(contact_sheet(renderer_, bench()->project().character, clip)); });
        }
        for (std::string& warning : renderer_.take_warnings()) shell_.notify(std::move(warning), Severity::warning);
    }

    void save_screenshot(const Viewport& viewport, glm::ivec2 size) {
        const bool is_whole = screenshot_ == Screenshot::window || view_.is_empty();
        save_picture(is_whole ? renderer_.read_pixels({0, 0, size.x, size.y})
                              : renderer_.render(list_, viewport.width, viewport.height));
    }

    void save_picture(const Image& image) {
        const std::filesystem::path path = screenshot_path();
        write_file_atomically(path, encode_png(image));
        shell_.notify("Saved " + path.string());
    }

    void save_preferences() {
        if (saved_ == shell_.preferences) return;
        saved_ = shell_.preferences;
        try {
            write_preferences(saved_, preferences_file());
        } catch (const Error& error) {
            if (std::exchange(has_warned_, true)) return;
            shell_.notify(fmt::format("The layout will not be remembered: {}", error.what()), Severity::warning);
        }
    }

    const ViewerOptions& options_;
    Shell& shell_;
    Files& files_;
    Window& window_;
    Clock::time_point launched_;
    CostTally tally_;
    long frames_shown_ = 0;
    Renderer renderer_{Window::find_gl_function};
    std::optional<TraceFile> trace_;
    Docks docks_;
    ViewportMouse mouse_;
    DrawList list_;
    Rect view_;
    Screenshot screenshot_ = Screenshot::none;
    Preferences saved_;
    const SceneEntry* scene_ = nullptr;
    int generation_ = 0;
    float scale_ = 0.0f;
    bool has_warned_ = false;
};

Preferences known_preferences() {
    Preferences preferences = read_preferences(preferences_file());
    for (const Layout::Tabs& tabs : std::array(preferences.layout.tabs)) {
        for (const std::string& panel : tabs.panels) {
            if (!find_panel(panel)) preferences.layout.close(panel);
        }
    }
    return preferences;
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
    const Clock::time_point launched = Clock::now();
    Shell shell{.preferences = known_preferences()};
    Files files(shell, options.inputs, options.open, *options.scene, options.scene_options);
    std::optional<Window> window;
    try {
        window.emplace(options.size);
    } catch (const MachineError&) {
        files.throw_if_first_load_fails(2.0);  // A mistyped name matters more than a missing display.
        throw;
    }
    Viewer(options, shell, files, *window, launched).run();
}

}  // namespace sinew::viewer
