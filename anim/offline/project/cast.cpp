#include "sinew/description.h"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "project/built_clips.h"

namespace sinew {

const Clip* Cast::named(std::string_view name) const noexcept {
    const auto found = std::ranges::find(clips, name, &Clip::name);
    return found == clips.end() ? nullptr : &*found;
}

const Clip* Cast::role(std::string_view name) const noexcept {
    const auto found = std::ranges::find(document.roles, name, &RoleSpec::name);
    return found == document.roles.end() || found->clip.empty() ? nullptr : named(found->clip);
}

float Cast::rate(const Clip& clip) const noexcept {
    return built.clips[&clip - clips.data()]->facts.natural_rate;
}

float Cast::speed(const Clip* clip) const noexcept {
    return clip == nullptr ? 0.0f : glm::length(clip->velocity()) * rate(*clip);
}

GaitSpeeds Cast::gait_speeds() const noexcept {
    const Clip* walk = role("walk") != nullptr ? role("walk") : role("run");
    if (walk == nullptr) return {};
    // Legs swing like pendulums, so gaits of any size are alike at the same share of this speed.
    const float pendulum = std::sqrt(9.81f * std::max(body.hip_height, 1e-3f));
    if (!travels(walk)) return {0.45f * pendulum, 1.1f * pendulum};
    const float own = speed(walk);
    if (speed(role("run")) > 1.1f * own) return {own, speed(role("run"))};

    // One gait must do for both.
    const bool is_run = own > 0.75f * pendulum;
    return is_run ? GaitSpeeds{0.55f * own, own} : GaitSpeeds{own, 1.7f * own};
}

Cast cast_of(const Project& project) noexcept {
    const Description& description = project.character.description();
    return {project.resolved, description.clips, description.body, *project.built_clips};
}

}  // namespace sinew
