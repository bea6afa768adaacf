#include "project/assembly.h"

#include <algorithm>

#include <fmt/core.h>

#include "project/default_graph.h"
#include "project/resolve.h"
#include "project/source_paths.h"
#include "project/file/migration.h"
#include "sources/sources.h"

namespace sinew {
namespace {

/// Brings the clips up to date with the document, and gives the parts with no graph.
Description make_parts(Assembly& assembly, const OpenOptions& options) {
    if (!assembly.clips_are_current) {
        assembly.analysis = with_borrowed_clips(assembly.analysis, assembly.document);
        assembly.clips =
            build_clips(stock_of(*assembly.analysis), assembly.document, assembly.clips.get(), options.cancel);
    }
    Description description{assembly.clips->skeleton, assembly.sources->model, assembly.analysis->body};
    description.clips.reserve(assembly.clips->clips.size());
    for (const auto& built : assembly.clips->clips) description.clips.push_back(built->clip);
    check_roles(assembly.document, description.clips);
    return description;
}

void add_default_graph(Assembly& assembly, Description& description, const OpenOptions& options) {
    CharacterFile completed = with_stand_ins({assembly.document, description.clips, description.body, *assembly.clips});
    if (completed.clips != assembly.document.clips) {
        assembly.document = std::move(completed);
        assembly.clips_are_current = false;
        description = make_parts(assembly, options);
    }
    install_base_layer(default_graph({assembly.document, description.clips, description.body, *assembly.clips}),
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
    problems.insert(problems.end(), assembly.sources->problems.begin(), assembly.sources->problems.end());
    problems.insert(problems.end(), assembly.analysis->problems.begin(), assembly.analysis->problems.end());
    return problems;
}

std::vector<std::string> names_in(const Sources& sources) {
    std::vector<std::string> names = sources.skeleton.names;
    names.insert(names.end(), sources.skeleton.channel_names.begin(), sources.skeleton.channel_names.end());
    for (const ImportedClip& clip : sources.clips) {
        names.push_back(clip.name);
        names.insert(names.end(), clip.unmatched_joints.begin(), clip.unmatched_joints.end());
    }
    return names;
}

Project run_stages(Assembly& assembly, const OpenOptions& options) {
    CharacterFile& document = assembly.document;
    if (!assembly.sources) assembly.sources = import_sources(document, assembly.path, options);
    if (!assembly.clips_are_current) respell_names(names_in(*assembly.sources), document);
    resolve_roles(*assembly.sources, document);
    if (!assembly.analysis) assembly.analysis = study_document(assembly.sources, document);
    if (!assembly.clips_are_current) adopt_roles(*assembly.analysis, document);

    Description description = make_parts(assembly, options);
    if (assembly.wants_default_graph || lacks_base_layer(document.graph)) add_default_graph(assembly, description, options);
    description.graph = document.graph;
    description.post = document.post;
    Character character = make_character(std::move(description));
    std::vector<Problem> problems = gather_problems(assembly);
    return {std::move(document),  assembly.path,       assembly.sources, assembly.analysis,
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
