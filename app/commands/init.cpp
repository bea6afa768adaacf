#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "project/detected_file.h"
#include "project/file/syntax.h"
#include "project/source_paths.h"
#include "sinew/files.h"
#include "sinew/limits.h"

namespace sinew::commands {
namespace {

/// A character file is edited by hand, so one that is about to change is first copied, beside any earlier copies.
void back_up(const Project& project, const std::filesystem::path& output) {
    std::error_code ignored;
    if (!project.sources || !std::filesystem::is_regular_file(output, ignored)) return;
    CharacterFile document = project.authored;
    move_sources(document, project.path, output);
    const std::string old_text = read_file(output, limits::character_file_bytes);
    if (old_text.empty() || old_text == format_character_file(document)) return;
    std::string copy = output.string() + ".bak";
    for (int number = 2; std::filesystem::exists(copy) && read_file(copy, limits::character_file_bytes) != old_text;
         ++number)
        copy = fmt::format("{}.bak{}", output.string(), number);
    write_file_atomically(copy, old_text);
    fmt::print(stderr, "Kept the old file as {}\n", copy);
}

}  // namespace

int init(const InputFlags& inputs, const std::filesystem::path& output) {
    if (!names_character_file(output))
        throw UsageError(output.string() + ": a character file's name must end in .sinew.json");
    Project project = open_inputs(inputs);
    project.authored = detected_file(project);
    back_up(project, output);
    save_project(project, output);
    fmt::print(stderr, "Wrote {}\n", output.string());
    return 0;
}

}  // namespace sinew::commands
