#include "sinew/project.h"

#include <algorithm>

#include "core/failure.h"
#include "import/text.h"
#include "project/assembly.h"
#include "project/edits.h"
#include "project/queries.h"
#include "project/resolve.h"
#include "project/source_paths.h"
#include "sinew/files.h"
#include "sinew/pack.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// With what the options replace.
Project with_options(Project project, const OpenOptions& options) {
    if (options.roles.empty()) return project;
    CharacterFile edited = project.resolved;
    for (const RoleSpec& role : options.roles) edited.set_role(role.name, role.clip);
    if (project.sources) resolve_role_names(*project.sources, edited);
    return rebuild(project, with_changes(project.authored, project.resolved, edited));
}

Project open_character_file(const fs::path& path, const OpenOptions& options, const Project* earlier) {
    std::vector<Problem> problems;
    CharacterFile authored = read_character_file(path, &problems);
    if (options.space.up != UpAxis::stated) authored.space.up = options.space.up;
    if (options.space.unit) authored.space.unit = options.space.unit;
    if (!options.model.empty()) authored.model = options.model;
    if (options.space.left_handed) authored.space.left_handed = true;
    return with_options(assemble(std::move(authored), path, std::move(problems), earlier, options), options);
}

Project open_models(std::span<const fs::path> inputs, const OpenOptions& options) {
    CharacterFile authored{.model = options.model, .space = options.space, .roles = options.roles};
    for (const fs::path& input : inputs) authored.sources.push_back({input.generic_string()});
    Project project = assemble(std::move(authored), {}, {}, nullptr, options);
    // Messages name the files as they were given, but the working folder may change later.
    for (SourceSpec& source : project.authored.sources)
        source.path = to_text(fs::absolute(source.path).generic_string());
    project.resolved.sources = project.authored.sources;
    return project;
}

Project open_pack(const fs::path& path, const OpenOptions& options) {
    Project project{.path = path, .character = load_pack(path)};
    const Description& description = project.character.description();
    project.authored = {.graph = description.graph, .post = description.post};
    for (const Role& role : description.roles) project.authored.set_role(role.name, role.clip);
    project.resolved = project.authored;
    if (options.space != SpaceSpec() || !options.model.empty())
        throw Error(path.string() +
                    ": a pack's model and space are fixed; change them in its character file, and bake again");
    return with_options(std::move(project), options);
}

/// Those found in reading the character file, which a rebuild does not read again.
std::vector<Problem> reading_problems(const Project& project) {
    std::vector<Problem> problems;
    const std::string place = project.path.string() + ":";
    std::ranges::copy_if(project.problems, std::back_inserter(problems), [&place](const Problem& problem) {
        return problem.file.starts_with(place) && problem.clip.empty();
    });
    return problems;
}

}  // namespace

Project open_project(std::span<const fs::path> inputs, const OpenOptions& options) {
    const auto whole = std::ranges::find_if(inputs, [](const fs::path& input) {
        std::error_code ignored;
        return (names_character_file(input) || is_pack(input)) && !fs::is_directory(input, ignored);
    });
    if (whole == inputs.end()) return open_models(inputs, options);
    if (inputs.size() > 1) throw Error(whole->string() + ": a character file or a pack must be the only input");
    return is_pack(*whole) ? open_pack(*whole, options) : open_character_file(*whole, options, nullptr);
}

Result<Project> try_open_project(std::span<const fs::path> inputs, const OpenOptions& options) noexcept {
    return attempt([&] { return Result<Project>{open_project(inputs, options)}; });
}

Character load_character(std::span<const fs::path> inputs) {
    return open_project(inputs).character;
}

Character load_character(const fs::path& input) {
    return load_character(std::span(&input, 1));
}

Project rebuild(const Project& project, const CharacterFile& authored) {
    return project.is_pack() ? change_pack(project, authored)
                             : assemble(authored, project.path, reading_problems(project), &project);
}

Project reload(const Project& project, bool sources_changed, const OpenOptions& options) {
    if (project.is_pack()) return open_pack(project.path, options);
    if (!project.path.empty()) return open_character_file(project.path, options, sources_changed ? nullptr : &project);
    return sources_changed ? assemble(project.authored, {}, {}, nullptr, options) : project;
}

Project save_project(const Project& project, const fs::path& path) {
    if (project.is_pack()) throw Error(project.path.string() + ": a pack has no sources for a character file to name");
    if (!names_character_file(path)) throw Error(path.string() + ": a character file's name must end in .sinew.json");
    Project saved = project;
    if (project.path.empty()) pin_sources(project, saved.authored);
    move_sources(saved.authored, project.path, path);
    saved.path = path;
    const std::string text = format_character_file(saved.authored);
    // Reading it back proves that it can be, and gives later messages the new line numbers.
    saved.authored = parse_character_file(text, path.string());
    saved.resolved.sources = saved.authored.sources;
    saved.resolved.appearance = saved.authored.appearance;
    write_file_atomically(path, text);
    return saved;
}

}  // namespace sinew
