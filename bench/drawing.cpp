#include <algorithm>
#include <chrono>
#include <cstdio>

#include <fmt/core.h>

#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "bench/suite.h"
#include "renderer/gl/target.h"
#include "renderer/offscreen.h"
#include "sinew/error.h"

namespace sinew::bench {
namespace {

constexpr Viewport view{0, 0, 1280, 720};
constexpr Viewport large_view{0, 0, 1920, 1080};
constexpr int warming_frames = 3;

/// Stands in for the viewer's window.
struct Screen {
    Screen() { target.bind(large_view.width, large_view.height, 1); }

    OffscreenRenderer offscreen;
    gl::Target target;
};

/// A whole frame as the viewer makes it, less the panels: step, fill the list, draw, and wait for the picture.
Suite::Work frame_of(const std::shared_ptr<Screen>& screen, const Project& project, const SceneOptions& options) {
    const std::shared_ptr<Scene> scene =
        open_scene(find_scene("", options), std::make_shared<Project>(project), options);
    const auto frame = [screen, scene] {
        scene->step({}, 1.0 / 60.0);
        DrawList list{.abilities = screen->offscreen.renderer.abilities()};
        scene->draw(list, scene->first_orbit(), static_cast<float>(view.width) / view.height);
        screen->offscreen.renderer.draw(list, view);
        glFinish();
    };
    for (int i = 0; i < warming_frames; ++i) frame();
    return frame;
}

template <class Work>
double milliseconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// A crowd that the GPU poses, stage by stage, once the triangle budget has settled. Each is the median of its frames.
void note_gpu_crowd(Suite& suite, Renderer& renderer, const Project& project, int size) {
    const std::array rows{fmt::format("draw/{}", size), fmt::format("draw/{}/all", size)};
    if (!suite.wants(rows[1]) || !renderer.abilities().poses_crowds) return;
    if (renderer.abilities().is_software)
        std::fprintf(stderr, "%s: there is no GPU; this is %s\n", rows[0].c_str(), renderer.device_name().c_str());
    const SceneOptions options{.crowd = size};
    const std::unique_ptr<Scene> scene =
        open_scene(find_scene("", options), std::make_shared<Project>(project), options);
    for (const std::string& row : rows) {
        Orbit orbit = scene->first_orbit();
        if (row == rows[1]) orbit = {.pitch = 1.0f, .zoom = 0.8f / std::sqrt(static_cast<float>(size))};
        std::map<std::string, std::vector<double>> figures;
        for (int frame = 0; frame < (renderer.abilities().is_software ? 5 : 120); ++frame) {
            DrawList list{.abilities = {.is_software = false, .poses_crowds = true}};
            figures["update_ms"].push_back(milliseconds([&] { scene->step({}, 1.0 / 60.0); }));
            figures["list_ms"].push_back(milliseconds([&] { scene->draw(list, orbit, 16.0f / 9.0f); }));
            figures["submit_ms"].push_back(milliseconds([&] { renderer.draw(list, large_view); }));
            glFinish();
            const RenderCounts counts = renderer.counts();
            figures["gpu_ms"].push_back(1000.0 * counts.gpu_seconds);
            figures["posed_members"].push_back(counts.members_posed);
            figures["drawn_triangles"].push_back(static_cast<double>(counts.triangles));
        }
        for (auto& [field, values] : figures) {
            std::ranges::sort(values);
            suite.note(row, field, values[values.size() / 2]);
        }
    }
}

}  // namespace

void add_drawing(Suite& suite, const Subject& subject) {
    constexpr const char* row = "draw/1000";
    if (!suite.wants("draw/10000/all") && !suite.wants("draw/100000/all") && !suite.wants(row)) return;
    try {
        const auto screen = std::make_shared<Screen>();
        const auto add = [&](const char* column, SceneOptions options) {
            suite.time(
                row, column, 1, [screen, &subject, options] { return frame_of(screen, subject.project, options); },
                Suite::Clock::wall);
        };
        add("sinew", {.crowd = 1000});
        add("default_scene", {});
        for (const int size : {10'000, 100'000})
            note_gpu_crowd(suite, screen->offscreen.renderer, subject.project, size);
    } catch (const MachineError& error) {
        std::fprintf(stderr, "drawing is left out: %s\n", error.what());
    }
}

}  // namespace sinew::bench
