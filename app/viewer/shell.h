#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/file_browser.h"
#include "app/viewer/preferences.h"
#include "import/problem.h"

namespace sinew::viewer {

/// A message over the viewport. An error stays until it is dismissed or put right; the rest fade.
struct Notice {
    std::string text;
    Severity severity = Severity::notice;
    float age = 0.0f;  ///< Seconds.
};

/// Seconds that the viewer's last frame spent outside the scene.
struct FrameCosts {
    double recording = 0.0;
    double panels = 0.0;
    double drawing = 0.0;  ///< Until the frame was handed over, with any wait for the display.
    double whole = 0.0;    ///< From the frame before.
    long triangles = 0;
    int draws = 0;
};

/// What outlives any one character.
struct Shell {
    Preferences preferences;
    std::vector<Notice> notices;
    std::optional<FileBrowser> browser;
    FrameCosts costs;
    std::string device;  ///< The GPU's name.
    bool shows_keys = false;
    int wanted_sheet = -1;  ///< A clip whose contact sheet is to be saved after this frame.

    void notify(std::string text, Severity severity = Severity::notice);
    void clear_errors();

    /// Runs `action`, and turns what it throws into a notice. Returns whether it went through.
    bool attempt(const std::function<void()>& action);
};

}  // namespace sinew::viewer
