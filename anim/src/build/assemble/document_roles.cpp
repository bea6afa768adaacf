#include "build/assemble/document_roles.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "build/assemble/sources.h"
#include "build/library/library.h"
#include "build/study/clip_source.h"
#include "data/names.h"

namespace sinew {
namespace {

bool has_clip(const Library& library, const std::string& name) {
    return std::ranges::find(library.clips, name, &LibraryClip::name) != library.clips.end();
}

void check_role_name(const RoleSpec& role) {
    if (index_of(role_names(), role.name) < 0)
        throw SpecError(role.origin, unknown_name("role", role.name, role_names()));
}

/// The speed of a gait with no steps is guessed from its role, and once it is written as both roles, which of them
/// it only stands in for is lost.
void pin_guessed_speed(const Study& study, Document& document) {
    const int index = study.find_clip(study.role("walk"));
    if (index < 0 || study.role("run") != study.role("walk")) return;
    const StudiedClip& clip = study.clips[index];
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

std::vector<Role> stated_roles(const Library& library, const Document& document) {
    std::vector<Role> roles;
    for (const RoleSpec& role : document.roles) {
        if (role.clip.empty() || has_clip(library, role.clip)) roles.push_back({role.name, role.clip});
    }
    return roles;
}

std::shared_ptr<const Study> study_document(std::shared_ptr<const Library> library, const Document& document) {
    std::ranges::for_each(document.roles, check_role_name);
    const StudyOverrides overrides{document.body, document.retarget, stated_roles(*library, document)};
    return std::make_shared<Study>(study_library(std::move(library), overrides, default_library));
}

void resolve_roles(const Library& library, Document& document) {
    for (RoleSpec& role : document.roles) {
        if (role.clip.empty() || has_clip(library, role.clip) || document.find_clip(role.clip) != nullptr) continue;
        if (const int clip = find_clip(library, role.clip); clip >= 0) role.clip = library.clips[clip].name;
    }
}

void adopt_roles(const Study& study, Document& document) {
    if (document.role("walk").empty() || document.role("run").empty()) pin_guessed_speed(study, document);
    for (const Role& role : study.roles) {
        if (std::ranges::find(document.roles, role.name, &RoleSpec::name) == document.roles.end()) {
            document.roles.push_back({role.name, role.clip});
        }
    }
    for (const StudiedClip& clip : study.clips) {
        if (!clip.is_borrowed || std::ranges::count(document.roles, clip.name, &RoleSpec::clip) == 0) continue;
        ClipSpec& spec = document.edit_clip(clip.name);
        if (!spec.from.empty()) continue;
        spec.borrowed = true;
        if (clip.source->borrowed_name != clip.name) spec.from = clip.source->borrowed_name;
    }
}

void forget_detected(const Project& project, Document& document) {
    const Study& study = *project.study;
    std::erase_if(document.roles, [&study](const RoleSpec& role) {
        return study.role(role.name) == role.clip &&
               std::ranges::count(study.overrides.roles, role.name, &Role::name) == 0;
    });
    std::erase_if(document.clips, [&](const ClipSpec& spec) {
        ClipSpec bare = spec;
        bare.from.clear();
        bare.borrowed = bare.mirror = bare.reverse = false;
        const std::vector<LayerSpec>& layers = document.graph.layers;
        const auto plays_it = [&spec](const LayerSpec& layer) { return plays(layer.root, spec.name); };
        const bool is_wanted = std::ranges::count(document.roles, spec.name, &RoleSpec::clip) > 0 ||
                               std::any_of(layers.begin() + 1, layers.end(), plays_it) ||
                               std::ranges::count(project.document.clips, spec.name, &ClipSpec::from) > 0;
        return bare == Document().edit_clip(spec.name) && plays_it(layers.front()) && !is_wanted;
    });
}

std::shared_ptr<const Study> with_borrowed_clips(std::shared_ptr<const Study> study, const Document& document) {
    std::shared_ptr<Study> copy;
    for (const ClipSpec& spec : document.clips) {
        if (!spec.borrowed || find_borrowed(study->clips, starting_clip(spec)) >= 0) continue;
        if (!copy) study = copy = std::make_shared<Study>(*study);
        const std::shared_ptr<const Library> lender = default_library();
        if (!has_clip(*lender, starting_clip(spec))) {
            throw SpecError(spec.origin, unknown_name("clip of the default character", starting_clip(spec),
                                                      names_of(lender->clips)));
        }
        if (borrow_clips(*copy, lender, {starting_clip(spec)}).front() < 0) {
            throw SpecError(spec.origin,
                            fmt::format("\"{}\" cannot be borrowed: the model is not humanoid", spec.name));
        }
    }
    return study;
}

void check_roles(const Document& document, std::span<const Clip> clips) {
    for (const RoleSpec& role : document.roles) {
        check_role_name(role);
        if (role.clip.empty() || std::ranges::find(clips, role.clip, &Clip::name) != clips.end()) continue;
        throw SpecError(role.origin, fmt::format("the role {} has an {}", role.name,
                                                 unknown_name("clip", role.clip, names_of(clips))));
    }
}

void swap_role_clips(const Document& before, Document& document) {
    std::map<std::string, std::string> names;
    for (const RoleSpec& role : before.roles) {
        const std::string now = document.role(role.name);
        const bool is_still_cast = std::ranges::count(document.roles, role.clip, &RoleSpec::clip) > 0;
        const bool was_shared = std::ranges::count(before.roles, role.clip, &RoleSpec::clip) > 1;
        if (!role.clip.empty() && !now.empty() && !(was_shared && is_still_cast)) names.emplace(role.clip, now);
    }
    if (!document.graph.layers.empty()) rename_clips(document.graph.layers.front().root, names);
}

std::vector<RoleSpec> unplayed_roles(const Document& document) {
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
