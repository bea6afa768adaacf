#include "project/decisions.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/body/rig.h"
#include "project/edits.h"
#include "sources/model_choice.h"

namespace sinew {
namespace {

/// A direction of the loaded model, as an axis of its file.
UpAxis axis_in_file(const Sources& sources, const glm::vec3& direction) {
    const glm::vec3 own = sources.file_from_world * direction;
    const glm::vec3 size = glm::abs(own);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return static_cast<UpAxis>(static_cast<int>(own[axis] > 0.0f ? UpAxis::x : UpAxis::minus_x) + axis);
}

std::string axis_text(UpAxis axis) {
    return enum_names(axis)[static_cast<std::size_t>(axis)];
}

/// Other skeletons' files have an up of their own.
void state_up(const Sources& sources, UpAxis up, CharacterFile& file) {
    const auto is_foreign = [&sources](const std::filesystem::path& path) {
        return std::ranges::any_of(
            sources.clips, [&](const ImportedClip& clip) { return clip.file == path && clip.needs_retargeting(); });
    };
    if (std::ranges::none_of(sources.files, is_foreign)) {
        file.space.up = up;
        return;
    }
    for (const std::filesystem::path& path : sources.files) {
        if (!is_foreign(path)) file.source_spaces.push_back({{.up = up}, shortest_name(path, sources.files)});
    }
}

void state_body(const RigDecision& decision, BodySpec& body) {
    const BodySpec& other = decision.other_body;
    if (decision.name == "body") {
        body.kind = other.kind;
    } else if (decision.name == "legs") {
        const BodySpec before = std::exchange(body, other);
        std::tie(body.scale, body.facing, body.joints) = std::tie(before.scale, before.facing, before.joints);
    } else {
        body.facing = other.facing;
        if (body.arms.size() == 2) std::swap(body.arms[0], body.arms[1]);
        std::reverse(body.legs.begin(), body.legs.end() - static_cast<std::ptrdiff_t>(body.legs.size() % 2));
    }
}

}  // namespace

std::vector<Decision> decisions_of(const Analysis& analysis) {
    const Sources& sources = *analysis.sources;
    std::vector<Decision> decisions;
    if (sources.model_decision) decisions.push_back(*sources.model_decision);
    for (const RigDecision& own : analysis.rig->decisions) {
        Decision& decision = decisions.emplace_back(static_cast<const Decision&>(own));
        if (own.name != "up") continue;
        decision.choice = axis_text(axis_in_file(sources, glm::conjugate(analysis.staging.rotation) * up_axis));
        if (own.other_up != glm::vec3(0.0f)) decision.runner_up = axis_text(axis_in_file(sources, own.other_up));
    }
    for (const char* role : {"idle", "walk", "run"}) {
        const auto picked = std::ranges::find(analysis.role_decisions, role, &Decision::name);
        if (picked != analysis.role_decisions.end()) {
            decisions.push_back(*picked);
        } else if (!analysis.role(role).empty()) {
            decisions.push_back({role, analysis.role(role)});
        }
    }
    return decisions;
}

CharacterFile with_model(const Project& project, const std::string& model) {
    const CharacterFile& old = project.authored;
    return {.sources = old.sources,
            .model = {model},
            .space = old.space,
            .source_spaces = old.source_spaces,
            .origin = old.origin};
}

CharacterFile with_runner_up(const Project& project, std::string_view name) {
    const auto decision = std::ranges::find(project.decisions, name, &Decision::name);
    if (decision == project.decisions.end() || decision->runner_up.empty()) return project.authored;
    if (name == "model") return with_model(project, decision->runner_up);
    CharacterFile edited = project.resolved;
    const std::vector<RigDecision>& of_rig = project.analysis->rig->decisions;
    if (const auto own = std::ranges::find(of_rig, name, &RigDecision::name); own == of_rig.end()) {
        edited.set_role(name, decision->runner_up);
    } else if (name == "up") {
        state_up(*project.sources, axis_in_file(*project.sources, own->other_up), edited);
    } else {
        state_body(*own, edited.body);
    }
    return with_changes(project.authored, project.resolved, std::move(edited));
}

}  // namespace sinew
