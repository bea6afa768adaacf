#include "build/assemble/sources.h"

#include "build/library/library.h"
#include "data/names.h"
#include "platform/folders.h"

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

/// With the links in its folders resolved, since ".." leaves the real folder; the last name is kept.
fs::path with_real_folder(const fs::path& path) {
    const fs::path whole = fs::absolute(path);
    return (fs::weakly_canonical(whole.parent_path()) / whole.filename()).lexically_normal();
}

}  // namespace

std::shared_ptr<const Library> default_library() {
    static const auto library = std::make_shared<const Library>(load_library(std::array{default_folder()}));
    return library;
}

std::vector<fs::path> source_paths(const Document& document, const fs::path& character_file) {
    if (document.sources.empty()) return {default_folder()};
    std::vector<fs::path> paths;
    paths.reserve(document.sources.size());
    for (const SourceSpec& source : document.sources) paths.push_back(character_file.parent_path() / source.path);
    return paths;
}

std::shared_ptr<const Library> import_sources(const Document& document, const fs::path& character_file,
                                              const OpenOptions& options) {
    const std::vector<fs::path> paths = source_paths(document, character_file);
    for (std::size_t index = 0; index < document.sources.size() && !character_file.empty(); ++index) {
        require_source(document.sources[index], paths[index]);
    }
    const SpaceSpec& space = document.space;
    if (space.unit && !(*space.unit > 0.0)) throw SpecError(space.origin, "the unit must be more than 0");
    const char* up = space.up == UpAxis::stated ? "" : enum_names(UpAxis{})[static_cast<std::size_t>(space.up)];
    return std::make_shared<Library>(
        load_library(paths, {{up, space.unit, space.left_handed}, options.progress, options.cancel}));
}

void move_sources(Document& document, const fs::path& from, const fs::path& to) {
    if (from == to) return;
    const fs::path folder = with_real_folder(to).parent_path();
    for (SourceSpec& source : document.sources) {
        if (!from.empty() && fs::path(source.path).is_absolute()) continue;
        source.path = with_real_folder(from.parent_path() / source.path).lexically_proximate(folder).generic_string();
    }
}

}  // namespace sinew
