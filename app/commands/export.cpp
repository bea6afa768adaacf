#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "app/commands/outputs.h"
#include "export/export_glb.h"
#include "project/queries.h"
#include "sinew/files.h"

namespace sinew::commands {

int export_glb(const InputFlags& inputs, const std::filesystem::path& output) {
    require_ending(output, {".glb"});
    const Project project = open_inputs(inputs);
    require_other_than(output, source_files(project));
    const std::string bytes = to_glb(project);
    write_file_atomically(output, bytes);
    for (const std::string& sentence : left_out_of_glb(project)) fmt::print(stderr, "warning: {}\n", sentence);
    fmt::print(stderr, "Wrote {} ({:.1f} MB)\n", output.string(), static_cast<double>(bytes.size()) / 1e6);
    return 0;
}

}  // namespace sinew::commands
