#include "analysis/manoeuvre_roles.h"

#include <algorithm>
#include <map>

#include "analysis/analysis.h"
#include "analysis/body/name_hints.h"
#include "analysis/clip_source.h"
#include "analysis/clip_words.h"
#include "sinew/manoeuvre.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {
namespace {

constexpr std::string_view manoeuvre_words =
    "start starting begin stop stopping end halt brake pivot turn turning to 90 180";
constexpr float longest_manoeuvre = 6.0f;  // Seconds; more is a take.
constexpr float fastest_walk = 0.72f;      // Of the speed of a pendulum as long as the leg.

bool may_be_manoeuvre(const AnalysedClip& clip) {
    std::vector<std::string> words = words_of(clip.name);
    const bool is_named = has_word(words, manoeuvre_words);
    std::erase_if(words, [](const std::string& word) { return is_one_of(word, manoeuvre_words); });
    return is_named && !clip.is_split && clip.source->raw->duration < longest_manoeuvre &&
           !has_word(words, clip_words::other_action) && !has_word(words, clip_words::crouch) &&
           !has_word(words, clip_words::aim) && !has_word(words, "strafe strafing backward backwards bwd");
}

/// Empty if it has none. A stop's side only tells two of them apart, and is left for the caller to add.
std::string role_for(const Manoeuvre& move, const Clip& clip, float leg_length) {
    using Kind = Manoeuvre::Kind;
    const float speed = std::max(move.speed_before, move.speed_after);
    const std::string gait = speed < fastest_walk * std::sqrt(9.81f * leg_length) ? "walk" : "run";
    const std::string side = move.turn > 0.0f ? "_left" : "_right";
    const float degrees = glm::degrees(std::abs(move.turn));
    const bool goes_straight_on =
        degrees < 30.0f && std::abs(heading_of(clip.root_track.back().position)) < glm::radians(30.0f);
    if (move.kind == Kind::start && goes_straight_on) return gait + "_start";
    if (move.kind == Kind::stop && goes_straight_on) return gait + "_stop";
    if (move.kind == Kind::pivot && degrees > 130.0f && degrees < 230.0f) return gait + "_pivot" + side;
    if (move.kind == Kind::turn && degrees < 230.0f) return (degrees > 135.0f ? "turn_around" : "turn") + side;
    return {};
}

}  // namespace

bool is_manoeuvre_role(std::string_view role) noexcept {
    return role.starts_with("turn") || role.find("_stop") != role.npos || role.find("_pivot") != role.npos ||
           role == "walk_start" || role == "run_start";
}

void pick_manoeuvres(Analysis& analysis) {
    if (analysis.body.legs.size() < 2) return;
    std::vector<Role>& roles = analysis.roles;
    // The plainest name wins: "Turn_Left" is a better turn than "Rifle_Turn_Left".
    std::multimap<std::pair<std::size_t, std::string>, std::string> claims;
    for (int index = 0; index < std::ssize(analysis.clips); ++index) {
        const AnalysedClip& clip = analysis.clips[index];
        if (!may_be_manoeuvre(clip) || std::ranges::count(roles, clip.name, &Role::clip) > 0 ||
            index_of(analysis.overrides.left_out, clip.name) >= 0 ||
            index_of(analysis.overrides.matched, clip.name) >= 0)
            continue;
        const ShapedClip shaped = shape_clip(*analysis.rig, analysis.skeleton, *clip.source->raw,
                                             {.loop = false, .follows_path = true}, clip.source->motion);
        const Clip path{.duration = shaped.facts.duration, .root_track = shaped.root_track};
        const Manoeuvre move = measure_manoeuvre(path, analysis.body.hip_height);
        if (move.kind == Manoeuvre::Kind::none) continue;
        claims.insert({{words_of(clip.name).size(), clip.name}, role_for(move, path, analysis.rig->leg_length)});
    }
    for (const auto& [rank, claim] : claims) {
        std::vector wanted{claim};
        if (claim.ends_with("_stop")) wanted = {claim + "_left", claim + "_right"};
        if (wanted.size() == 2 && has_word(words_of(rank.second), "right r rfoot ru")) std::swap(wanted[0], wanted[1]);
        const auto open = std::ranges::find_if(
            wanted, [&roles](const std::string& role) { return std::ranges::count(roles, role, &Role::name) == 0; });
        if (!claim.empty() && open != wanted.end()) roles.push_back({*open, rank.second});
    }
}

}  // namespace sinew
