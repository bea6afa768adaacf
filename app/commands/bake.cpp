#include "project/bake.h"

#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "app/commands/progress_line.h"
#include "import/text.h"
#include "project/queries.h"
#include "sinew/project.h"

namespace sinew::commands {

int bake(const InputFlags& inputs, const std::filesystem::path& output, double precision) {
    if (!is_pack(output)) throw UsageError(output.string() + ": a pack's name must end in .sinew");
    const Project project = open_inputs(inputs);
    const std::size_t bytes = [&] {
        ProgressLine line("Compressing");
        return bake_project(project, output, static_cast<float>(precision),
                            [&line](float done, const std::string&) { line.show(done); });
    }();
    fmt::print(stderr, "Wrote {}: {:.0f} kB, with {}\n", output.string(), static_cast<double>(bytes) / 1000.0,
               counted(project.character.description().clips.size(), "clip"));
    return 0;
}

}  // namespace sinew::commands
