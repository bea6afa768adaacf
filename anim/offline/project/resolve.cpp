#include "project/resolve.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "analysis/clip_source.h"
#include "analysis/secondary/secondary.h"
#include "project/clip_recipe.h"
#include "project/source_paths.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew {
namespace {

bool has_clip(const Sources& sources, const std::string& name) {
    return std::ranges::find(sources.clips, name, &ImportedClip::name) != sources.clips.end();
}

bool is_plain(const ClipSpec* spec) {
    return !spec || !(spec->borrowed || spec->mirror || spec->reverse || spec->additive);
}

void check_role_name(const RoleSpec& role) {
    if (index_of(role_names(), role.name) < 0)
        throw SpecError(role.origin, unknown_name("role", role.name, role_names()));
}

/// The clip that takes the place of one that is left out: its first plain copy. Empty if there is none.
std::string new_name(const CharacterFile& document, const std::string& clip) {
    const ClipSpec* old = document.find_clip(clip);
    const auto copy = std::ranges::find_if(document.clips, [&clip](const ClipSpec& spec) {
        return spec.from == clip && !spec.leave_out && !spec.range && is_plain(&spec);
    });
    return old && old->leave_out && copy != document.clips.end() ? copy->name : "";
}

}  // namespace

std::vector<std::string> left_out_clips(const CharacterFile& document) {
    std::vector<std::string> names;
    for (const ClipSpec& spec : document.clips) {
        if (!spec.leave_out) continue;
        if (const auto role = std::ranges::find(document.roles, spec.name, &RoleSpec::clip);
            role != document.roles.end())
            throw SpecError(spec.origin,
                            fmt::format("\"{}\" cannot be left out, as it has the role {}", spec.name, role->name));
        if (new_name(document, spec.name).empty()) names.push_back(spec.name);
    }
    return names;
}

std::vector<ClipCut> stated_cuts(const Analysis& measured, const CharacterFile& document) {
    std::vector<ClipCut> cuts;
    for (const ClipSpec& spec : document.clips) {
        const ClipSpec* take = document.find_clip(spec.from);
        if (spec.range && measured.find_clip(spec.from) >= 0 && measured.find_clip(spec.name) < 0 && is_plain(&spec) &&
            is_plain(take) && (!take || take->from.empty()))
            cuts.push_back({spec.name, spec.from, static_cast<const MotionSpec&>(spec)});
    }
    return cuts;
}

std::vector<Role> stated_roles(const Analysis& measured, std::span<const ClipCut> cuts, const CharacterFile& document) {
    std::vector<Role> roles;
    for (const RoleSpec& role : document.roles) {
        check_role_name(role);
        const ClipSpec* spec = document.find_clip(role.clip);
        const bool is_stand_in = role.name == "idle" && (role.clip == "idle" || role.clip == "idle (stand-in)") &&
                                 (!spec || (!spec->borrowed && spec->from.empty()));
        if (role.clip.empty() || is_stand_in || measured.find_clip(role.clip) >= 0 ||
            std::ranges::count(cuts, role.clip, &ClipCut::name) > 0) {
            roles.push_back({role.name, role.clip});
        } else if (spec && new_name(document, spec->from) == role.clip && measured.find_clip(spec->from) >= 0) {
            roles.push_back({role.name, spec->from});
        }
    }
    return roles;
}

void resolve_role_names(const Sources& sources, CharacterFile& document) {
    for (RoleSpec& role : document.roles) {
        if (role.clip.empty() || has_clip(sources, role.clip) || document.find_clip(role.clip) != nullptr) continue;
        if (const int clip = find_clip(sources, role.clip); clip >= 0) role.clip = sources.clips[clip].name;
    }
}

void add_detected_roles(const Analysis& analysis, CharacterFile& document) {
    for (const Role& role : analysis.roles) {
        if (std::ranges::find(document.roles, role.name, &RoleSpec::name) == document.roles.end()) {
            const std::string renamed = new_name(document, role.clip);
            document.roles.push_back({role.name, renamed.empty() ? role.clip : renamed});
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

void add_detected_post(const Analysis& analysis, PostSpec& post) {
    const Secondary& found = *analysis.secondary;
    if (!post.lean && analysis.rig->has_body()) post.lean.emplace();
    if (!post.constraints && !found.constraints.empty()) post.constraints = found.constraints;
    if (!post.springs && !found.springs.chains.empty()) post.springs = found.springs;
}

std::shared_ptr<const Analysis> with_borrowed_clips(std::shared_ptr<const Analysis> analysis,
                                                    const CharacterFile& document) {
    std::shared_ptr<Analysis> copy;
    for (const ClipSpec& spec : document.clips) {
        if (!spec.borrowed || find_borrowed(analysis->clips, starting_clip(spec)) >= 0) continue;
        if (!copy) analysis = copy = std::make_shared<Analysis>(*analysis);
        const std::shared_ptr<const Sources> lender = default_sources();
        if (!has_clip(*lender, starting_clip(spec))) {
            throw SpecError(spec.origin, unknown_name("clip of the default character", starting_clip(spec),
                                                      names_of(lender->clips)));
        }
        borrow_clips(*copy, lender, {starting_clip(spec)});
        if (copy->body.legs.size() == 2) continue;
        copy->problems.push_back(
            {Severity::warning, copy->sources->model_file.string(),
             fmt::format("the model is not humanoid, so the borrowed clip \"{}\" holds its rest pose", spec.name),
             spec.name});
    }
    return analysis;
}

std::vector<Role> checked_roles(const CharacterFile& file, std::span<const Clip> clips) {
    std::vector<Role> roles;
    for (const RoleSpec& role : file.roles) {
        check_role_name(role);
        if (role.clip.empty()) continue;
        roles.push_back({role.name, role.clip});
        if (std::ranges::find(clips, role.clip, &Clip::name) != clips.end()) continue;
        throw SpecError(role.origin, fmt::format("the role {} has an {}", role.name,
                                                 unknown_name("clip", role.clip, names_of(clips))));
    }
    return roles;
}

std::vector<RoleSpec> unplayed_roles(const CharacterFile& document) {
    std::vector<RoleSpec> unplayed;
    for (const RoleSpec& role : document.roles) {
        const bool is_main = role.name == "idle" || role.name == "walk" || role.name == "run";
        const auto plays_it = [&role](const LayerSpec& layer) { return layer.root.plays(role.clip); };
        if (is_main && role.origin.line > 0 && !role.clip.empty() &&
            std::ranges::none_of(document.graph.layers, plays_it)) {
            unplayed.push_back(role);
        }
    }
    return unplayed;
}

}  // namespace sinew
