#include <optional>

#include "app/commands/drawing/scene_flags.h"
#include "app/commands/inputs.h"
#include "app/commands/outputs.h"
#include "app/viewer/viewer.h"
#include "project/queries.h"

namespace sinew::commands {

int view(const InputFlags& inputs, const SceneFlags& scene, std::optional<double> seconds_to_measure) {
    require_other_than(scene.trace, inputs.paths);
    require_no_work_lost(scene.trace, trace_start);
    std::optional<SettingScript> settings;
    viewer::run_viewer({
        .inputs = inputs.paths,
        .open = open_options(inputs),
        .scene = &chosen_scene(scene),
        .scene_options = {.crowd = scene.crowd},
        .size = {scene.width, scene.height},
        .trace = scene.trace,
        .seconds_to_measure = seconds_to_measure,
        .on_open =
            [&](const Scene& opened, Look& look) {
                print_problems(opened.project()->problems);
                require_other_than(scene.trace, source_files(*opened.project()));
                look = chosen_look(scene, opened);
                settings.emplace(scene, opened);
            },
        .before_frame = [&](const Scene& playing, Input& input) { settings->apply(input, playing.time()); },
    });
    return 0;
}

}  // namespace sinew::commands
