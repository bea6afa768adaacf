#include "sinew/project.h"

#include <algorithm>

#include "project/assembly.h"
#include "project/default_graph.h"
#include "project/resolve.h"
#include "project/source_paths.h"
#include "project/file/syntax.h"
#include "sources/sources.h"
#include "import/text.h"
#include "anim/platform/files.h"
#include "sinew/build.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

void override_space(const SpaceSpec& flags, SpaceSpec& space) {
    if (flags.up != UpAxis::stated) space.up = flags.up;
    if (flags.unit) space.unit = flags.unit;
    if (flags.left_handed) space.left_handed = true;
}

CharacterFile with_roles(CharacterFile document, std::span<const RoleSpec> roles) {
    for (const RoleSpec& role : roles) document.set_role(role.name, role.clip);
    return document;
}

/// Keeps each stage of `project` that the new document leaves as it was.
void reuse(const Project& project, std::span<const Role> roles_before, Assembly& assembly) {
    const CharacterFile& before = project.resolved;
    const CharacterFile& after = assembly.document;
    if (after.sources != before.sources || after.space != before.space) return;
    assembly.sources = project.sources;
    if (after.body != before.body || after.retarget != before.retarget) return;
    // A clip's role changes how it is analysed, and what else is detected.
    resolve_roles(*project.sources, assembly.document);
    if (!std::ranges::equal(roles_before, stated_roles(*project.sources, after))) return;
    assembly.analysis = project.analysis;
    assembly.clips = project.built_clips;
    assembly.clips_are_current = after.clips == before.clips && after.roles == before.roles;
}

bool has_default_base_layer(const Project& project, const GraphSpec& graph) {
    const GraphSpec made = default_graph(cast_of(project));
    return !made.layers.empty() && !graph.layers.empty() && made.layers.front() == graph.layers.front();
}

Project open_character_file(const fs::path& path, const OpenOptions& options, const Project* earlier) {
    Assembly assembly{.path = path};
    assembly.document = read_character_file(path, &assembly.problems);
    override_space(options.space, assembly.document.space);
    if (earlier != nullptr) reuse(*earlier, earlier->analysis->overrides.roles, assembly);
    const Project project = assemble(std::move(assembly), options);
    return options.roles.empty() ? project : rebuild(project, with_roles(project.resolved, options.roles));
}

Project open_models(std::span<const fs::path> inputs, const OpenOptions& options) {
    Assembly assembly{.document = with_roles({.space = options.space}, options.roles)};
    for (const fs::path& input : inputs) assembly.document.sources.push_back({input.generic_string()});
    Project project = assemble(std::move(assembly), options);
    for (SourceSpec& source : project.resolved.sources)
        source.path = to_text(fs::absolute(source.path).generic_string());
    return project;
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
        return (is_character_file(input) || is_pack(input)) && !fs::is_directory(input, ignored);
    });
    if (whole == inputs.end()) return open_models(inputs, options);
    if (inputs.size() > 1) throw Error(whole->string() + ": a character file or a pack must be the only input");
    if (is_character_file(*whole)) return open_character_file(*whole, options, nullptr);

    Project project = open_packed_project(*whole);
    if (options.roles.empty() && options.space == SpaceSpec()) return project;
    CharacterFile edited = with_roles(project.resolved, options.roles);
    edited.space = options.space;
    return rebuild(project, edited);
}

Character load_character(std::span<const fs::path> inputs) {
    return open_project(inputs).character;
}

Character load_character(const fs::path& input) {
    return load_character(std::span(&input, 1));
}

Project rebuild(const Project& project, const CharacterFile& edited) {
    Assembly assembly{.document = edited, .path = project.path, .problems = reading_problems(project)};
    if (project.sources) reuse(project, stated_roles(*project.sources, project.resolved), assembly);
    if (!assembly.clips_are_current) {
        assembly.wants_default_graph = has_default_base_layer(project, edited.graph);
        if (edited.graph == project.resolved.graph) swap_role_clips(project.resolved, assembly.document);
    }
    return project.sources ? assemble(std::move(assembly)) : rebuild_packed_project(project, std::move(assembly));
}

Project reload(const Project& project, bool sources_changed, const OpenOptions& options) {
    if (!project.sources) return open_project(std::array{project.path}, options);
    if (!project.path.empty()) return open_character_file(project.path, options, sources_changed ? nullptr : &project);
    if (!sources_changed) return project;

    // What was detected is detected again, so that a clip added to the folder can take a role.
    Assembly assembly{.document = project.resolved,
                      .wants_default_graph = has_default_base_layer(project, project.resolved.graph)};
    if (assembly.wants_default_graph) forget_detected(project, assembly.document);
    return assemble(std::move(assembly), options);
}

Project save_project(const Project& project, const fs::path& path) {
    if (!project.sources) throw Error(project.path.string() + ": a pack has no sources for a character file to name");
    if (!is_character_file(path)) throw Error(path.string() + ": a character file's name must end in .sinew.json");
    Project saved = project;
    if (project.path.empty()) pin_sources(project, saved.resolved);
    move_sources(saved.resolved, project.path, path);
    saved.path = path;
    const std::string text = format_character_file(saved.resolved);
    // Reading it back proves that it can be, and gives later messages the new line numbers.
    saved.resolved = parse_character_file(text, path.string());
    write_file_atomically(path, text);
    return saved;
}

void require_whole(const Project& project) {
    std::string errors;
    for (const Problem& problem : project.problems) {
        if (problem.severity == Severity::error) errors += "\n" + problem.file + ": " + problem.message;
    }
    if (!errors.empty()) throw Error("nothing was written, as not all of the sources loaded:" + errors);
}

std::vector<fs::path> source_files(const Project& project) {
    if (!project.sources) return {};
    std::vector<fs::path> files = source_paths(project.resolved, project.path);
    for (const fs::path& file : project.sources->files) files.push_back(file);
    for (const fs::path& file : project.sources->dependencies) files.push_back(file);
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

int clip_index(const Project& project, std::string_view name) noexcept {
    const std::vector<Clip>& clips = project.character.description().clips;
    const auto found = std::ranges::find(clips, name, &Clip::name);
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

RawClip raw_clip(const Project& project, int clip) {
    const BuiltClips& built = *project.built_clips;
    const ClipRecipe& recipe = built.clips[clip]->recipe;
    if (project.sources) return make_clip(stock_of(*project.analysis), built.skeleton, recipe).raw;
    return make_clip(PackedStock(built).stock, built.skeleton, recipe).raw;
}

const ClipFacts* clip_facts(const Project& project, int clip) noexcept {
    return project.sources ? &project.built_clips->clips[clip]->facts : nullptr;
}

int source_clip(const Project& project, int clip) noexcept {
    return project.sources ? project.built_clips->clips[clip]->recipe.source : -1;
}

}  // namespace sinew
