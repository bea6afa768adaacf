#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "app/scene/recording/player.h"
#include "sinew/project.h"

namespace sinew::viewer {

struct ViewerOptions {
    std::vector<std::filesystem::path> inputs;
    OpenOptions open;
    const SceneEntry* scene = nullptr;  ///< Required.
    SceneOptions scene_options;
    glm::ivec2 size{1280, 720};
    std::filesystem::path trace;  ///< Gets a line for each frame that is played live.

    /// If set, the viewer runs this long after its first frame, prints what the frames took, and quits.
    std::optional<double> seconds_to_measure;

    /// Both are for the first character only. The first is called once it has loaded, and the second before each frame.
    std::function<void(const Scene& scene, Look& look)> on_open;
    std::function<void(const Scene& scene, Input& input)> before_frame;
};

/// Returns when the user closes the window. Throws Error if the first character cannot be loaded, and MachineError if
/// there is no display or no OpenGL 3.3.
void run_viewer(const ViewerOptions& options);

}  // namespace sinew::viewer
