#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/file_browser.h"
#include "app/viewer/frame_costs.h"
#include "app/viewer/preferences.h"
#include "sinew/character_file.h"
#include "sinew/problem.h"

namespace sinew::viewer {

/// A message over the viewport. An error stays until it is dismissed or put right; the rest fade.
struct Notice {
    std::string text;
    Severity severity = Severity::notice;
    float age = 0.0f;  ///< Seconds.
};

/// An edit that may need the sources read again, and so is built in the background.
struct SlowEdit {
    CharacterFile authored;
    std::string what;
};

/// What outlives any one character.
struct Shell {
    Preferences preferences;
    std::vector<Notice> notices;
    std::optional<FileBrowser> browser;
    std::optional<SlowEdit> wanted_edit;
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
