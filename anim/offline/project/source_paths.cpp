#include "project/source_paths.h"

#include <algorithm>
#include "analysis/analysis.h"
#include "anim/platform/folders.h"
#include "import/text.h"
#include "project/file/migration.h"
#include "sinew/files.h"
#include "sinew/names.h"
#include "sources/input_files.h"
#include "sources/model_choice.h"
#include "sources/sources.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

fs::path default_folder() {
    return data_folder() / "character" / "fbx";
}

void require_source(const SourceSpec& source, const fs::path& path) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) return;
    std::vector<std::string> neighbours;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
        if (!entry.is_directory(ignored) && !is_model_file(entry.path())) continue;
        neighbours.push_back(fs::path(source.path).replace_filename(entry.path().filename()).generic_string());
    }
    throw SpecError(source.origin, neighbours.empty() ? "the source \"" + source.path + "\" is not there"
                                                      : unknown_name("source", source.path, neighbours));
}

/// Sources are relative to the file itself, and not to a link that leads to it.
fs::path home_of(const fs::path& character_file) {
    std::error_code ignored;
    return (fs::is_symlink(character_file, ignored) ? fs::weakly_canonical(character_file) : character_file)
        .parent_path();
}

SpaceOverrides overrides_from(const SpaceSpec& space) {
    if (space.unit && !(*space.unit >= 1e-9 && *space.unit <= 1e9))
        throw SpecError(space.origin, "the unit must be more than 0: from 1e-9 to 1e9 metres");
    return {space.up == UpAxis::stated ? "" : enum_names(UpAxis{})[static_cast<std::size_t>(space.up)], space.unit,
            space.left_handed};
}

}  // namespace

fs::path source_path(const SourceSpec& source, const fs::path& character_file) {
    const fs::path home = home_of(character_file);
    // Version 1 files may be relative to the link that they were saved through, or be in Latin-1.
    const std::array places{find_path(home, source.path), find_path(character_file.parent_path(), source.path),
                            find_path(home, as_latin_1(source.path))};
    std::error_code ignored;
    const auto found = std::ranges::find_if(places, [&](const fs::path& place) { return fs::exists(place, ignored); });
    return found == places.end() ? places.front() : *found;
}

std::string written_path(const fs::path& path, const fs::path& character_file) {
    const fs::path whole = fs::absolute(path);
    if (character_file.empty()) return to_text(whole.generic_string());
    const fs::path home = fs::absolute(home_of(character_file) / ".").lexically_normal();
    fs::path relative = whole.lexically_normal().lexically_proximate(home);
    // ".." leaves the real folder, so a way that goes up is found with the links resolved.
    std::error_code ignored;
    if (*relative.begin() == ".." || !fs::equivalent(home / relative, whole, ignored)) {
        const fs::path real = fs::weakly_canonical(whole.parent_path()) / whole.filename();
        relative = real.lexically_normal().lexically_proximate(fs::weakly_canonical(home));
    }
    return to_text(relative.generic_string());
}

std::shared_ptr<const Sources> default_sources() {
    static const auto sources = std::make_shared<const Sources>(load_sources(std::array{default_folder()}));
    return sources;
}

std::vector<fs::path> source_paths(const CharacterFile& document, const fs::path& character_file) {
    if (document.sources.empty()) return {default_folder()};
    std::vector<fs::path> paths;
    paths.reserve(document.sources.size());
    for (const SourceSpec& source : document.sources) paths.push_back(source_path(source, character_file));
    return paths;
}

std::shared_ptr<const Sources> import_sources(const CharacterFile& document, const fs::path& character_file,
                                              const OpenOptions& options) {
    const std::vector<fs::path> paths = source_paths(document, character_file);
    for (std::size_t index = 0; index < document.sources.size() && !character_file.empty(); ++index) {
        require_source(document.sources[index], paths[index]);
    }
    LoadOptions load{overrides_from(document.space), options.progress, options.cancel};
    for (const SourceSpaceSpec& space : document.source_spaces)
        load.source_spaces.emplace_back(space.file, overrides_from(space));
    load.model = document.model;
    for (const TextureSpec& texture : document.appearance.textures)
        load.textures[texture.name] = source_path(texture.file, character_file);
    load.keeps_order = options.keeps_order || !character_file.empty();
    return std::make_shared<Sources>(load_sources(paths, load));
}

void pin_sources(const Project& project, CharacterFile& document) {
    if (document.model.empty()) document.model = project.sources->model_names;
    const auto is_folder = [](const fs::path& path) { return fs::is_directory(path); };
    if (document.sources.empty() || std::ranges::none_of(source_paths(document, project.path), is_folder)) return;
    const Origin first = document.sources.front().origin;
    document.sources.clear();
    for (const fs::path& file : project.sources->files) document.sources.push_back({written_path(file, project.path)});
    document.sources.front().origin = first;
}

CharacterFile with_sources_added(const Project& project, std::span<const fs::path> paths) {
    CharacterFile document = project.authored;
    if (document.sources.empty()) document.sources.push_back({written_path(project.sources->model_file, project.path)});
    // What is added gives clips, and changes neither the model nor the roles that the character's own clips have.
    document.model = project.resolved.model;
    if (document.model.empty() && !project.sources->model->meshes.empty())
        document.model = {shortest_name(project.sources->model_file, project.sources->files)};
    for (const Decision& role : project.analysis->role_decisions) document.set_role(role.name, role.choice);
    std::vector<Problem> ignored;
    for (const InputFile& file : list_inputs(paths, ignored))
        document.sources.push_back({written_path(file.path, project.path)});
    return document;
}

void move_sources(CharacterFile& document, const fs::path& from, const fs::path& to) {
    if (from == to) return;
    const auto move = [&](SourceSpec& source) {
        if (from.empty() || fs::path(source.path).is_relative())
            source.path = written_path(source_path(source, from), to);
    };
    std::ranges::for_each(document.sources, move);
    std::ranges::for_each(document.appearance.textures, move, &TextureSpec::file);
    std::ranges::for_each(document.appearance.props, move, &PropSpec::file);
}

}  // namespace sinew
