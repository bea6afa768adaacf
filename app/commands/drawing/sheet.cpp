#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/commands/inputs.h"
#include "app/commands/outputs.h"
#include "app/scene/sheets.h"
#include "project/queries.h"
#include "renderer/offscreen.h"
#include "sinew/description.h"
#include "sinew/files.h"
#include "sinew/project.h"

namespace sinew::commands {
namespace {

int clip_for_sheet(const Project& project, const std::string& name) {
    if (project.character.description().clips.empty()) throw Error("the inputs have no clip to make a sheet of");
    if (!name.empty()) return named_clip(project, name);
    const Clip* walk = project.character.description().role("walk");
    return walk != nullptr ? clip_index(project, walk->name) : 0;
}

}  // namespace

int sheet(const InputFlags& inputs, const SheetFlags& flags) {
    require_ending(flags.output, {".png"});
    const Project project = open_inputs(inputs);
    require_other_than(flags.output, source_files(project));
    const int clip = clip_for_sheet(project, flags.clip);
    OffscreenRenderer offscreen;
    const Image image =
        (flags.sprites ? sprite_sheet : contact_sheet)(offscreen.renderer, project.character, clip, flags.frames);
    for (const std::string& warning : offscreen.renderer.take_warnings()) fmt::print(stderr, "warning: {}\n", warning);
    write_file_atomically(flags.output, encode_png(image));
    fmt::print(stderr, "Wrote {} ({}x{})\n", flags.output.string(), image.width, image.height);
    return 0;
}

}  // namespace sinew::commands
