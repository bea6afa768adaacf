#include <cstdio>

#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "bench/suite.h"
#include "renderer/gl/target.h"
#include "renderer/offscreen.h"
#include "sinew/error.h"

namespace sinew::bench {
namespace {

constexpr const char* row = "draw/1000";
constexpr Viewport view{0, 0, 1280, 720};
constexpr int warming_frames = 3;

/// Stands in for the viewer's window.
struct Screen {
    Screen() { target.bind(view.width, view.height, 1); }

    OffscreenRenderer offscreen;
    gl::Target target;
};

/// A whole frame as the viewer makes it, less the panels: step, fill the list, draw, and wait for the picture.
Suite::Work frame_of(const std::shared_ptr<Screen>& screen, const Project& project, const SceneOptions& options) {
    const std::shared_ptr<Scene> scene =
        open_scene(find_scene("", options), std::make_shared<Project>(project), options);
    const auto frame = [screen, scene] {
        scene->step({}, 1.0 / 60.0);
        DrawList list;
        scene->draw(list, scene->first_orbit(), static_cast<float>(view.width) / view.height);
        screen->offscreen.renderer.draw(list, view);
        glFinish();
    };
    for (int i = 0; i < warming_frames; ++i) frame();
    return frame;
}

}  // namespace

void add_drawing(Suite& suite, const Subject& subject) {
    if (!suite.wants(row)) return;
    try {
        const auto screen = std::make_shared<Screen>();
        const auto add = [&](const char* column, SceneOptions options) {
            suite.time(
                row, column, 1, [screen, &subject, options] { return frame_of(screen, subject.project, options); },
                Suite::Clock::wall);
        };
        add("sinew", {.crowd = 1000});
        add("default_scene", {});
    } catch (const MachineError& error) {
        std::fprintf(stderr, "%s is left out: %s\n", row, error.what());
    }
}

}  // namespace sinew::bench
