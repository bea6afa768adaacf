#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/commands/inputs.h"
#include "app/scene/sheets.h"
#include "build/assemble/project_helpers.h"
#include "build/library/library.h"
#include "data/names.h"
#include "graph/character_parts.h"
#include "import/text.h"
#include "platform/files.h"
#include "renderer/offscreen.h"

namespace sinew::commands {
namespace {

int chosen_clip(const Project& project, const std::string& name) {
    const std::vector<Clip>& clips = parts_of(project.character).clips;
    if (clips.empty()) throw Error("the inputs have no clip to make a sheet of");
    if (name.empty()) {
        const Clip* walk = role_clip(project, "walk");
        return walk != nullptr ? clip_index(project, walk->name) : 0;
    }
    int clip = clip_index(project, name);
    if (clip < 0 && project.library) clip = find_clip(*project.library, name);
    if (clip < 0) throw Error("--clip: " + unknown_name("clip", name, names_of(clips)));
    return clip;
}

}  // namespace

int sheet(const InputFlags& inputs, const SheetFlags& flags) {
    if (lower_case(flags.output.extension().string()) != ".png") {
        throw UsageError(fmt::format("{}: a sheet is a PNG file, so its name must end in .png", flags.output.string()));
    }
    const Project project = open_inputs(inputs);
    const int clip = chosen_clip(project, flags.clip);
    OffscreenRenderer offscreen;
    const Image image =
        (flags.sprites ? sprite_sheet : contact_sheet)(offscreen.renderer, project.character, clip, flags.frames);
    for (const std::string& warning : offscreen.renderer.take_warnings()) fmt::print(stderr, "warning: {}\n", warning);
    write_file_atomically(flags.output, encode_png(image));
    fmt::print(stderr, "wrote {} ({}x{})\n", flags.output.string(), image.width, image.height);
    return 0;
}

}  // namespace sinew::commands
