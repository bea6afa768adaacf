#include "build/assemble/assembly.h"

#include <algorithm>

#include <fmt/core.h>

#include "build/assemble/default_graph.h"
#include "build/assemble/document_roles.h"
#include "build/assemble/sources.h"
#include "build/document/migration.h"
#include "build/library/library.h"

namespace sinew {
namespace {

/// Brings the clips up to date with the document, and gives the parts with no graph.
CharacterParts make_parts(Assembly& assembly, const OpenOptions& options) {
    if (!assembly.clips_are_current) {
        assembly.study = with_borrowed_clips(assembly.study, assembly.document);
        assembly.clips =
            build_clips(stock_of(*assembly.study), assembly.document, assembly.clips.get(), options.cancel);
    }
    CharacterParts parts{assembly.clips->skeleton, assembly.library->model, assembly.study->body};
    parts.clips.reserve(assembly.clips->clips.size());
    for (const auto& built : assembly.clips->clips) parts.clips.push_back(built->clip);
    check_roles(assembly.document, parts.clips);
    return parts;
}

void add_default_graph(Assembly& assembly, CharacterParts& parts, const OpenOptions& options) {
    Document completed = with_stand_ins({assembly.document, parts.clips, parts.body, *assembly.clips});
    if (completed.clips != assembly.document.clips) {
        assembly.document = std::move(completed);
        assembly.clips_are_current = false;
        parts = make_parts(assembly, options);
    }
    install_base_layer(default_graph({assembly.document, parts.clips, parts.body, *assembly.clips}),
                       assembly.document.graph);
}

std::vector<Problem> gather_problems(Assembly& assembly) {
    std::vector<Problem> problems = std::move(assembly.problems);
    for (const RoleSpec& role : unplayed_roles(assembly.document)) {
        problems.push_back({Severity::warning, place_in(assembly.path, role.origin.line),
                            fmt::format("the role {} names \"{}\", but the graph never plays it; put it in the graph, "
                                        "or remove \"graph\" to have one made from the roles",
                                        role.name, role.clip),
                            role.clip});
    }
    problems.insert(problems.end(), assembly.library->problems.begin(), assembly.library->problems.end());
    problems.insert(problems.end(), assembly.study->problems.begin(), assembly.study->problems.end());
    return problems;
}

std::vector<std::string> names_in(const Library& library) {
    std::vector<std::string> names = library.skeleton.names;
    names.insert(names.end(), library.skeleton.channel_names.begin(), library.skeleton.channel_names.end());
    for (const LibraryClip& clip : library.clips) {
        names.push_back(clip.name);
        names.insert(names.end(), clip.unmatched_joints.begin(), clip.unmatched_joints.end());
    }
    return names;
}

Project run_stages(Assembly& assembly, const OpenOptions& options) {
    Document& document = assembly.document;
    if (!assembly.library) assembly.library = import_sources(document, assembly.path, options);
    if (!assembly.clips_are_current) respell_names(names_in(*assembly.library), document);
    resolve_roles(*assembly.library, document);
    if (!assembly.study) assembly.study = study_document(assembly.library, document);
    if (!assembly.clips_are_current) adopt_roles(*assembly.study, document);

    CharacterParts parts = make_parts(assembly, options);
    if (assembly.wants_default_graph || lacks_base_layer(document.graph)) add_default_graph(assembly, parts, options);
    parts.graph = document.graph;
    parts.post = document.post;
    Character character = make_character(std::move(parts));
    std::vector<Problem> problems = gather_problems(assembly);
    return {std::move(document),  assembly.path,       assembly.library, assembly.study,
            std::move(character), std::move(problems), assembly.clips};
}

}  // namespace

Project assemble(Assembly assembly, const OpenOptions& options) {
    try {
        return run_stages(assembly, options);
    } catch (const SpecError& error) {
        throw_located(assembly.path, error);
    }
}

std::string place_in(const std::filesystem::path& file, int line) {
    return line > 0 && !file.empty() ? fmt::format("{}:{}", file.string(), line) : file.string();
}

void throw_located(const std::filesystem::path& file, const SpecError& error) {
    throw Error(file.empty() ? error.what() : place_in(file, error.line) + ": " + error.what());
}

}  // namespace sinew
