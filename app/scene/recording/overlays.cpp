#include "app/scene/recording/overlays.h"

#include <algorithm>
#include <cmath>

#include "app/scene/recording/timeline.h"
#include "renderer/draw_list.h"
#include "sinew/ground.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr double footprint_seconds = 8.0;
constexpr double trail_seconds = 1.0;
constexpr double onion_seconds = 0.65;
constexpr glm::vec3 left_colour{0.05f, 0.35f, 0.95f};
constexpr glm::vec3 right_colour{0.95f, 0.25f, 0.04f};
constexpr glm::vec3 middle_colour{0.95f, 0.7f, 0.05f};

glm::vec3 side_colour(bool is_left) {
    return is_left ? left_colour : right_colour;
}

/// Calls `visit(frame, freshness)` from the oldest frame on; freshness rises from 0 to 1 at the current frame.
template <class Visit>
void for_recent_frames(const Timeline& timeline, double seconds, const Visit& visit) {
    const double now = timeline.scene().time();
    for (long frame = timeline.frame_at(now - seconds); frame <= timeline.frame(); ++frame) {
        visit(frame, static_cast<float>(std::max(1.0 - (now - timeline.log(frame).time) / seconds, 0.0)));
    }
}

void draw_trail(DrawList& list, const Timeline& timeline, int joint, const glm::vec3& colour) {
    const glm::vec3* last = nullptr;
    for_recent_frames(timeline, trail_seconds, [&](long frame, float freshness) {
        const std::vector<glm::vec3>& joints = timeline.log(frame).joints;
        if (joint < 0 || joint >= static_cast<int>(joints.size())) return;
        if (last) list.lines.push_back({*last, joints[joint], {colour, freshness}, 2.5f});
        last = &joints[joint];
    });
}

Decal footprint(const FootLog& foot, float min_size, const Ground* ground) {
    const glm::vec3 along = foot.tip - foot.heel;
    Decal print{.position = 0.5f * (foot.heel + foot.tip),
                .heading = heading_of(along),
                .size = std::max(glm::length(along), min_size)};
    const GroundPoint below = ground ? ground->below(print.position) : GroundPoint{};
    print.position.y = below.height;
    print.normal = below.normal;
    return print;
}

}  // namespace

void draw_footprints(DrawList& list, const Timeline& timeline) {
    const Scene& scene = timeline.scene();
    const BodyMap& body = scene.actors().front().description().body;
    for_recent_frames(timeline, footprint_seconds, [&](long frame, float freshness) {
        const std::vector<FootLog>& feet = timeline.log(frame).feet;
        for (std::size_t leg = 0; leg < std::min(feet.size(), body.legs.size()); ++leg) {
            if (!feet[leg].has_landed) continue;
            Decal print = footprint(feet[leg], 0.06f * body.height, scene.ground());
            print.colour = {0.5f * side_colour(body.legs[leg].is_left), 0.75f * std::min(3.0f * freshness, 1.0f)};
            list.decals.push_back(print);
        }
    });
}

void draw_trails(DrawList& list, const Timeline& timeline, int joint) {
    if (joint >= 0) return draw_trail(list, timeline, joint, middle_colour);
    const BodyMap& body = timeline.scene().actors().front().description().body;
    for (const Arm& arm : body.arms) draw_trail(list, timeline, arm.wrist, side_colour(arm.is_left));
    for (const Leg& leg : body.legs) draw_trail(list, timeline, leg.ankle, side_colour(leg.is_left));
    draw_trail(list, timeline, body.head, middle_colour);
}

void draw_onion_skins(DrawList& list, const Timeline& timeline) {
    for_recent_frames(timeline, onion_seconds, [&](long frame, float freshness) {
        const std::shared_ptr<const Actor>& pose = timeline.log(frame).pose;
        if (!pose || frame == timeline.frame() || freshness <= 0.0f) return;
        Figure& skin = list.figures.emplace_back(pose->figure());
        skin.tint = glm::mix(glm::vec3(0.3f, 0.15f, 0.8f), glm::vec3(0.1f, 0.55f, 0.95f), freshness);
        skin.opacity = 0.4f * freshness;
    });
}

void draw_ghost(DrawList& list, const Scene& ghost) {
    for (const Actor& actor : ghost.actors()) {
        Figure& figure = list.figures.emplace_back(actor.figure());
        figure.tint = {1.0f, 0.3f, 0.08f};
        figure.opacity = 0.4f;
    }
}

}  // namespace sinew
