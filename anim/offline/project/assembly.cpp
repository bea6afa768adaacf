#include "project/assembly.h"

#include <algorithm>

#include <fmt/core.h>

#include "project/appearance.h"
#include "project/built_clips.h"
#include "project/capture.h"
#include "project/decisions.h"
#include "project/default_graph.h"
#include "project/file/migration.h"
#include "project/resolve.h"
#include "project/source_paths.h"
#include "sources/sources.h"

namespace sinew {
namespace {

/// As "FILE:LINE"; either part may be missing.
std::string place_in(const std::filesystem::path& file, int line) {
    return line > 0 && !file.empty() ? fmt::format("{}:{}", file.string(), line) : file.string();
}

[[noreturn]] void throw_located(const std::filesystem::path& file, const SpecError& error) {
    throw Error(file.empty() ? error.what() : place_in(file, error.line) + ": " + error.what());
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

/// Gives a description its roles, graph and `post`. `resolved` gains the default graph if it has no base layer.
Character finish(Description description, const Capture& capture, CharacterFile& resolved) {
    description.roles = checked_roles(resolved, description.clips);
    if (lacks_base_layer(resolved.graph)) {
        GraphSpec made = default_graph(description);
        match_over(capture, made);
        install_base_layer(std::move(made), resolved.graph);
    }
    description.graph = resolved.graph;
    description.post = resolved.post;
    return make_character(std::move(description));
}

constexpr float importing_share = 0.5f;  // Of the progress; making the clips is the rest.

OpenOptions for_stage(OpenOptions options, float from, float to) {
    if (!options.progress) return options;
    options.progress = [from, to, tell = options.progress](float done, const std::string& file) {
        tell(std::lerp(from, to, done), file);
    };
    return options;
}

Project run_stages(CharacterFile authored, const std::filesystem::path& path, const Project* earlier,
                   const OpenOptions& options) {
    const auto what_is_read = [](const CharacterFile& file) {
        return std::tie(file.sources, file.space, file.source_spaces, file.appearance.textures);
    };
    const bool has_same_model =
        earlier && (authored.model == earlier->authored.model || authored.model == earlier->resolved.model);
    if (!has_same_model || what_is_read(authored) != what_is_read(earlier->authored)) earlier = nullptr;
    const Appearance* worn = earlier ? earlier->appearance.get() : nullptr;
    const auto sources =
        earlier ? earlier->sources : import_sources(authored, path, for_stage(options, 0.0f, importing_share));

    CharacterFile resolved = authored;
    if (resolved.model.empty()) resolved.model = sources->model_names;
    respell_names(names_in(*sources), resolved);
    resolve_role_names(*sources, resolved);
    if (earlier && (resolved.body != earlier->resolved.body || resolved.retarget != earlier->resolved.retarget))
        earlier = nullptr;
    const auto measured =
        earlier ? earlier->measured
                : std::make_shared<const Analysis>(analyse_sources(sources, resolved.body, resolved.retarget));

    const Capture capture = add_detected_capture(*measured, resolved);
    std::vector<ClipCut> cuts = stated_cuts(*measured, resolved);
    std::vector<Role> stated = stated_roles(*measured, cuts, resolved);
    std::vector<std::string> left_out = left_out_clips(resolved);
    std::vector<std::string> matched = matched_clips(capture, cuts, resolved);
    const AnalysisOverrides* before = earlier ? &earlier->analysis->overrides : nullptr;
    if (before &&
        (stated != before->roles || cuts != before->cuts || left_out != before->left_out || matched != before->matched))
        earlier = nullptr;
    auto analysis =
        earlier
            ? earlier->analysis
            : std::make_shared<const Analysis>(with_roles(*measured, std::move(stated), default_sources,
                                                          std::move(cuts), std::move(left_out), std::move(matched)));
    add_detected_roles(*analysis, resolved);
    if (lacks_base_layer(resolved.graph)) add_stand_ins(*analysis, resolved);
    add_detected_post(*analysis, resolved.post);
    analysis = with_borrowed_clips(analysis, resolved);

    const auto clips = build_clips(*analysis, resolved, earlier ? earlier->built_clips.get() : nullptr,
                                   for_stage(options, importing_share, 1.0f));
    const bool looks_the_same = earlier && resolved.appearance == earlier->resolved.appearance &&
                                resolved.post.attach_points == earlier->resolved.post.attach_points;
    const auto appearance = looks_the_same ? earlier->appearance : make_appearance(*analysis, resolved, path, worn);
    Description description{clips->skeleton, appearance->model, analysis->body};
    for (const auto& built : clips->clips) description.clips.push_back(built->clip);
    Character character = finish(std::move(description), capture, resolved);
    return {std::move(authored),
            std::move(resolved),
            path,
            std::move(character),
            {},
            decisions_of(*analysis),
            sources,
            measured,
            analysis,
            clips,
            appearance};
}

}  // namespace

Project assemble(CharacterFile authored, const std::filesystem::path& path, std::vector<Problem> problems,
                 const Project* earlier, const OpenOptions& options) {
    try {
        Project project = run_stages(std::move(authored), path, earlier, options);
        for (const RoleSpec& role : unplayed_roles(project.resolved)) {
            problems.push_back(
                {Severity::warning, place_in(path, role.origin.line),
                 fmt::format("the role {} names \"{}\", but the graph never plays it; put it in the graph, "
                             "or remove \"graph\" to have one made from the roles",
                             role.name, role.clip),
                 role.clip});
        }
        problems.insert(problems.end(), project.sources->problems.begin(), project.sources->problems.end());
        problems.insert(problems.end(), project.analysis->problems.begin(), project.analysis->problems.end());
        problems.insert(problems.end(), project.appearance->problems.begin(), project.appearance->problems.end());
        project.problems = std::move(problems);
        return project;
    } catch (const SpecError& error) {
        throw_located(path, error);
    }
}

Project change_pack(const Project& pack, const CharacterFile& authored) {
    if (authored != CharacterFile{.roles = authored.roles, .graph = authored.graph, .post = authored.post}) {
        throw Error(
            pack.path.string() +
            ": a pack's space, body, meshes and clips are fixed; change them in its character file, and bake again");
    }
    try {
        CharacterFile resolved = authored;
        Character character = finish(pack.character.description(), {}, resolved);
        return {authored, std::move(resolved), pack.path, std::move(character)};
    } catch (const SpecError& error) {
        throw_located(pack.path, error);
    }
}

}  // namespace sinew
