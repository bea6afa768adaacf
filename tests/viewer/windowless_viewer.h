#pragma once

#include <chrono>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

#include "app/viewer/files.h"
#include "tests/support/temp_folder.h"
#include "tests/support/wait_until.h"

namespace sinew::test {

/// The viewer's files and workbench, driven as its frames drive them but with no window.
class WindowlessViewer {
public:
    WindowlessViewer() { setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1); }

    void open(const viewer::Files::Paths& inputs) {
        files.emplace(shell, inputs, OpenOptions{}, scene_table().front(), SceneOptions{});
        run_until("the first load", [&] { return files->bench() != nullptr; });
    }

    [[nodiscard]] viewer::Workbench& bench() { return *files->bench(); }

    /// Looks at the files on every frame, and plays `seconds` on each.
    void run_until(const std::string& what, const std::function<bool()>& condition, double seconds = 1.0 / 60.0) {
        wait_until(what, [&] {
            files->update(1.0);
            if (files->bench()) bench().advance(seconds);
            return condition();
        });
    }

    /// Saves a file as another program would, and gives what the viewer says once it has noticed.
    viewer::Notice change_file(const std::filesystem::path& name, std::string_view bytes, double seconds = 1.0 / 60.0) {
        stamp_ += std::chrono::seconds(2);  // Saves in quick succession may otherwise share a time.
        std::filesystem::last_write_time(folder.write(name, bytes), stamp_);
        shell.notices.clear();
        run_until(
            "a notice", [&] { return !shell.notices.empty(); }, seconds);
        return shell.notices.back();
    }

    TempFolder folder;
    viewer::Shell shell;
    std::optional<viewer::Files> files;

private:
    std::filesystem::file_time_type stamp_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace sinew::test
