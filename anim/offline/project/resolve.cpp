#include "project/resolve.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "project/source_paths.h"
#include "sources/sources.h"
#include "analysis/clip_source.h"
#include "sinew/names.h"

namespace sinew {
namespace {

bool has_clip(const Sources& sources, const std::string& name) {
    return std::ranges::find(sources.clips, name, &ImportedClip::name) != sources.clips.end();
}

void check_role_name(const RoleSpec& role) {
    if (index_of(role_names(), role.name) < 0)
        throw SpecError(role.origin, unknown_name("role", role.name, role_names()));
}

/// The speed of a gait with no steps is guessed from its role, and once it is written as both roles, which of them
/// it only stands in for is lost.
void pin_guessed_speed(const Analysis& analysis, CharacterFile& document) {
    const int index = analysis.find_clip(analysis.role("walk"));
    if (index < 0 || analysis.role("run") != analysis.role("walk")) return;
    const AnalysedClip& clip = analysis.clips[index];
    if (clip.facts.is_gait || !clip.facts.in_place) return;
    std::optional<float>& speed = document.edit_clip(clip.name).speed;
    speed = speed.value_or(clip.facts.speed);
}

void rename_clips(NodeSpec& node, const std::map<std::string, std::string>& names) {
    if (const auto found = names.find(node.clip); found != names.end()) node.clip = found->second;
    for (NodeSpec& child : node.children) rename_clips(child, names);
}

bool plays(const NodeSpec& node, const std::string& clip) {
    return node.clip == clip ||
           std::ranges::any_of(node.children, [&clip](const NodeSpec& child) { return plays(child, clip); });
}

}  // namespace

std::vector<Role> stated_roles(const Sources& sources, const CharacterFile& document) {
    std::vector<Role> roles;
    for (const RoleSpec& role : document.roles) {
        if (role.clip.empty() || has_clip(sources, role.clip)) roles.push_back({role.name, role.clip});
    }
    return roles;
}

std::shared_ptr<const Analysis> study_document(std::shared_ptr<const Sources> sources, const CharacterFile& document) {
    std::ranges::for_each(document.roles, check_role_name);
    const AnalysisOverrides overrides{document.body, document.retarget, stated_roles(*sources, document)};
    return std::make_shared<Analysis>(analyse_with_roles(std::move(sources), overrides, default_sources));
}

void resolve_roles(const Sources& sources, CharacterFile& document) {
    for (RoleSpec& role : document.roles) {
        if (role.clip.empty() || has_clip(sources, role.clip) || document.find_clip(role.clip) != nullptr) continue;
        if (const int clip = find_clip(sources, role.clip); clip >= 0) role.clip = sources.clips[clip].name;
    }
}

void adopt_roles(const Analysis& analysis, CharacterFile& document) {
    if (document.role("walk").empty() || document.role("run").empty()) pin_guessed_speed(analysis, document);
    for (const Role& role : analysis.roles) {
        if (std::ranges::find(document.roles, role.name, &RoleSpec::name) == document.roles.end()) {
            document.roles.push_back({role.name, role.clip});
        }
    }
    for (const AnalysedClip& clip : analysis.clips) {
        if (!clip.is_borrowed || std::ranges::count(document.roles, clip.name, &RoleSpec::clip) == 0) continue;
        ClipSpec& spec = document.edit_clip(clip.name);
        if (!spec.from.empty()) continue;
        spec.borrowed = true;
        if (clip.source->borrowed_name != clip.name) spec.from = clip.source->borrowed_name;
    }
}

void forget_detected(const Project& project, CharacterFile& document) {
    const Analysis& analysis = *project.analysis;
    std::erase_if(document.roles, [&analysis](const RoleSpec& role) {
        return analysis.role(role.name) == role.clip &&
               std::ranges::count(analysis.overrides.roles, role.name, &Role::name) == 0;
    });
    std::erase_if(document.clips, [&](const ClipSpec& spec) {
        ClipSpec bare = spec;
        bare.from.clear();
        bare.borrowed = bare.mirror = bare.reverse = false;
        const std::vector<LayerSpec>& layers = document.graph.layers;
        const auto plays_it = [&spec](const LayerSpec& layer) { return plays(layer.root, spec.name); };
        const bool is_wanted = std::ranges::count(document.roles, spec.name, &RoleSpec::clip) > 0 ||
                               std::any_of(layers.begin() + 1, layers.end(), plays_it) ||
                               std::ranges::count(project.resolved.clips, spec.name, &ClipSpec::from) > 0;
        return bare == CharacterFile().edit_clip(spec.name) && plays_it(layers.front()) && !is_wanted;
    });
}

std::shared_ptr<const Analysis> with_borrowed_clips(std::shared_ptr<const Analysis> analysis, const CharacterFile& document) {
    std::shared_ptr<Analysis> copy;
    for (const ClipSpec& spec : document.clips) {
        if (!spec.borrowed || find_borrowed(analysis->clips, starting_clip(spec)) >= 0) continue;
        if (!copy) analysis = copy = std::make_shared<Analysis>(*analysis);
        const std::shared_ptr<const Sources> lender = default_sources();
        if (!has_clip(*lender, starting_clip(spec))) {
            throw SpecError(spec.origin, unknown_name("clip of the default character", starting_clip(spec),
                                                      names_of(lender->clips)));
        }
        if (borrow_clips(*copy, lender, {starting_clip(spec)}).front() < 0) {
            throw SpecError(spec.origin,
                            fmt::format("\"{}\" cannot be borrowed: the model is not humanoid", spec.name));
        }
    }
    return analysis;
}

void check_roles(const CharacterFile& document, std::span<const Clip> clips) {
    for (const RoleSpec& role : document.roles) {
        check_role_name(role);
        if (role.clip.empty() || std::ranges::find(clips, role.clip, &Clip::name) != clips.end()) continue;
        throw SpecError(role.origin, fmt::format("the role {} has an {}", role.name,
                                                 unknown_name("clip", role.clip, names_of(clips))));
    }
}

void swap_role_clips(const CharacterFile& before, CharacterFile& document) {
    std::map<std::string, std::string> names;
    for (const RoleSpec& role : before.roles) {
        const std::string now = document.role(role.name);
        const bool is_still_cast = std::ranges::count(document.roles, role.clip, &RoleSpec::clip) > 0;
        const bool was_shared = std::ranges::count(before.roles, role.clip, &RoleSpec::clip) > 1;
        if (!role.clip.empty() && !now.empty() && !(was_shared && is_still_cast)) names.emplace(role.clip, now);
    }
    if (!document.graph.layers.empty()) rename_clips(document.graph.layers.front().root, names);
}

std::vector<RoleSpec> unplayed_roles(const CharacterFile& document) {
    std::vector<RoleSpec> unplayed;
    for (const RoleSpec& role : document.roles) {
        const bool is_main = role.name == "idle" || role.name == "walk" || role.name == "run";
        const auto plays_it = [&role](const LayerSpec& layer) { return plays(layer.root, role.clip); };
        if (is_main && role.origin.line > 0 && !role.clip.empty() &&
            std::ranges::none_of(document.graph.layers, plays_it)) {
            unplayed.push_back(role);
        }
    }
    return unplayed;
}

}  // namespace sinew
