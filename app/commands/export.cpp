#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "build/export/export_glb.h"
#include "import/text.h"
#include "platform/files.h"

namespace sinew::commands {

int export_glb(const InputFlags& inputs, const std::filesystem::path& output) {
    if (lower_case(output.extension().string()) != ".glb") {
        throw UsageError(fmt::format("{}: the output's name must end in .glb", output.string()));
    }
    const Project project = open_inputs(inputs);
    for (const std::filesystem::path& source : source_files(project)) {
        std::error_code ignored;
        if (!std::filesystem::equivalent(source, output, ignored)) continue;
        throw UsageError(fmt::format("{}: this is one of the inputs, which are never written", output.string()));
    }
    const std::string bytes = to_glb(project);
    write_file_atomically(output, bytes);
    fmt::print(stderr, "wrote {} ({:.1f} MB)\n", output.string(), static_cast<double>(bytes.size()) / 1e6);
    return 0;
}

}  // namespace sinew::commands
