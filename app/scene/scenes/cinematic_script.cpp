#include "app/scene/scenes/cinematic_script.h"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "app/scene/scene_helpers.h"
#include "sinew/description.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float arrival_seconds = 3.0f;
constexpr float fade_seconds = 0.4f;
constexpr float prompt_opens = 0.4f;

/// A camera move over one clip, in the performer's heights from where it stands. The audience is ahead, along +Z.
struct Move {
    glm::vec3 from;
    glm::vec3 to;
    glm::vec3 look_at;
};

struct ShotClip {
    const char* state;
    std::string clip;
    float start;
    int loops = 1;
    float rate = 1.0f;
};

/// Adds a copy of `source` that carries a camera and events, and gives its name.
std::string filmed(Description& film, const std::string& source, const Move& move, std::vector<ClipEvent> events = {}) {
    constexpr int key_count = 24;
    Clip clip = clip_named(film, source);
    Locator camera{.name = "camera"};
    for (int key = 0; key <= key_count; ++key) {
        const float share = static_cast<float>(key) / key_count;
        const glm::vec3 eye = glm::mix(move.from, move.to, glm::smoothstep(0.0f, 1.0f, share));
        const glm::vec3 ahead = move.look_at - eye;
        camera.times.push_back(share * clip.duration);
        camera.keys.push_back({clip.root_at(share * clip.duration).position + film.body.height * eye,
                               turn_by(heading_of(ahead)) *
                                   glm::angleAxis(-std::atan2(ahead.y, std::hypot(ahead.x, ahead.z)), left_axis)});
    }
    clip.name += " (filmed)";
    clip.events = std::move(events);
    clip.locators = {std::move(camera)};
    return film.clips.emplace_back(std::move(clip)).name;
}

/// A state for each `Shot`, entered when the parameter names it. The arrival ends by an exit time instead, which falls
/// within a step, so that the walk stops at the same place at any frame rate.
Character playing(Description description, const std::vector<ShotClip>& shots) {
    NodeSpec machine{.settings = MachineNodeSpec{}};
    for (const ShotClip& each : shots) {
        const auto shot = static_cast<float>(machine.children.size());
        machine.children.push_back({.name = each.state,
                                    .settings = ClipNodeSpec{.clip = each.clip,
                                                             .rate = {.value = each.rate},
                                                             .loops = each.loops,
                                                             .sync = "none",
                                                             .clock = ClockKind::global,
                                                             .start = {.value = each.start}}});
        if (shot <= static_cast<float>(Shot::greeting)) continue;
        machine.transitions().push_back(
            {.to = each.state, .when = {{"shot", Comparison::equal, shot}}, .duration = fade_seconds});
    }
    const ShotClip& arrival = shots[0];
    const float walk_seconds =
        clip_named(description, arrival.clip).duration * static_cast<float>(arrival.loops) / arrival.rate;
    machine.transitions().push_back({.from = arrival.state,
                                     .to = shots[1].state,
                                     .duration = fade_seconds,
                                     .exit_time = arrival_seconds / walk_seconds});

    description.graph = {.parameters = {{.name = "shot", .range = {0.0f, static_cast<float>(Shot::curtain)}}},
                         .layers = {{.name = "base", .root = machine}}};
    return make_character(std::move(description));
}

}  // namespace

CinematicScript write_script(const Project& project) {
    CharacterFile edited = project.authored;
    const std::string idle = needed_clip(project, edited, "idle");
    const std::string walk = needed_clip(project, edited, "walk");
    const std::string wave = needed_default_clip(project, edited, "wave");
    const std::string bow = needed_default_clip(project, edited, "bow");
    const std::string cheer = needed_default_clip(project, edited, "cheer");
    const std::string shrug = needed_default_clip(project, edited, "shrug");
    Description film = rebuild(project, edited).character.description();
    const auto length = [&](const std::string& clip) { return clip_named(film, clip).duration; };

    const float pace = clip_named(film, walk).natural_rate;
    const auto walk_loops = static_cast<int>(std::ceil((arrival_seconds + fade_seconds) * pace / length(walk)));
    const float greeting = arrival_seconds;
    const float performance = greeting + length(wave);
    const float ending = performance + length(bow);
    const float curtain = ending + std::max(length(cheer), length(shrug));
    const float prompt_closes = length(bow) - 0.1f;

    const Move tracking{{1.5f, 0.5f, 1.7f}, {1.5f, 0.5f, 1.7f}, {0.0f, 0.52f, 0.1f}};
    const Move two_shot{{2.9f, 0.7f, 0.9f}, {2.4f, 0.7f, 1.8f}, {0.0f, 0.5f, 0.6f}};
    const Move over_shoulder{{1.05f, 0.85f, 2.4f}, {0.9f, 0.8f, 2.05f}, {0.0f, 0.52f, 0.2f}};
    const Move crane{{2.6f, 0.4f, 1.7f}, {2.9f, 1.3f, -0.3f}, {0.0f, 0.62f, 0.6f}};
    const Move close_up{{0.8f, 0.85f, 1.15f}, {0.6f, 0.85f, 0.9f}, {0.0f, 0.75f, 0.0f}};
    const std::vector<ShotClip> performer{
        {"arrival", filmed(film, walk, tracking), 0.0f, walk_loops, pace},
        {"greeting", filmed(film, wave, two_shot, {{"line_hello", 0.4f}}), greeting},
        {"performance",
         filmed(film, bow, over_shoulder, {{"prompt_open", prompt_opens}, {"prompt_close", prompt_closes}}),
         performance},
        {"ovation", filmed(film, cheer, crane, {{"line_ovation", 0.3f}}), ending},
        {"silence", filmed(film, shrug, close_up, {{"line_silence", 0.3f}}), ending},
        {"curtain", idle, curtain, 0}};
    const std::vector<ShotClip> audience{{"arrival", walk, 0.0f, walk_loops, pace}, {"greeting", wave, greeting},
                                         {"performance", idle, performance, 0},     {"ovation", cheer, ending},
                                         {"silence", idle, performance, 0},         {"curtain", idle, performance, 0}};

    const float walked =
        pace * glm::length(clip_named(film, walk).velocity()) * (arrival_seconds + 0.5f * fade_seconds);
    return {.performer = playing(film, performer),
            .audience = playing(film, audience),
            .start_distance = 2.0f * walked + 1.2f * film.body.height,
            .greeting = greeting,
            .performance = performance,
            .ending = ending,
            .curtain = curtain,
            .prompt_seconds = prompt_closes - prompt_opens};
}

}  // namespace sinew
