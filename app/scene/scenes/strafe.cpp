#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/scene/controllers/steering.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "renderer/draw_list.h"
#include "sinew/controller.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr glm::vec3 target_colour{0.9f, 0.2f, 0.04f};

/// The project itself if its graph can step every way; else one with the default graph, which borrows side steps if it
/// cannot turn the legs.
Project able_to_strafe(const Project& project) {
    if (project.character.find_parameter("targeted")) return project;
    CharacterFile edited = project.authored;
    edited.graph = {};
    if (Project plain = rebuild(project, edited); plain.character.find_parameter("targeted")) return plain;
    for (const char* role : {"walk_back", "strafe_left", "strafe_right"}) {
        if (!project.character.description().role(role))
            edited.set_role(role, needed_default_clip(project, edited, role));
    }
    return rebuild(project, edited);
}

/// Targeted movement beside pivotal movement, under a camera that locks on to the target.
class Strafe final : public SceneOf<Strafe> {
    void set_up(const Project& project) override {
        const Project able = able_to_strafe(project);
        const float height = spawn(0, able.character).height();
        speeds_ = able.character.description().gait_speeds();
        add_handle({.name = "target",
                    .position = height * glm::vec3(0.0f, 0.6f, 1.6f),
                    .colour = target_colour,
                    .radius = 0.07f * height,
                    .stays_level = true});
        add_control({.kind = Control::Kind::choice,
                     .name = "movement",
                     .label = "Movement",
                     .choices = {"targeted", "pivotal"},
                     .help = "Targeted faces the target and steps sideways. Pivotal turns to face where it goes."});
    }

    void steer(const Input& input, float seconds) override {
        is_pivotal_ = (value("movement") > 0.5f) != (input.keys.contains("Q") || input.keys.contains("PadX"));
        const glm::vec2 move = wished_move(input) * wished_speed(input, speeds_);
        glm::vec3 velocity(-move.x, 0.0f, move.y);
        if (is_pivotal_)
            return controller_.go(actor().instance, turn_by(input.view_heading + camera_turn_) * velocity, seconds);

        // Forward is towards the target, which it stops short of.
        const glm::vec3 offset = target() - actor().position();
        const float reach = actor().description().body.hip_height;
        const float distance = std::hypot(offset.x, offset.z);
        const float bearing = distance > 0.1f * reach ? heading_of(offset) : actor().placement().heading;
        if (velocity.z > 0.0f) velocity.z = std::clamp(2.0f * (distance - reach), 0.0f, velocity.z);
        controller_.go(actor().instance, turn_by(bearing) * velocity, bearing, seconds);
        const float lag = wrap_angle(actor().placement().heading - camera_turn_);
        camera_turn_ = wrap_angle(camera_turn_ - lag * std::expm1(-2.0f * seconds));
    }

    [[nodiscard]] glm::vec3 target() const { return handles().front().position; }

    [[nodiscard]] Subject subject() const override {
        Subject both = Scene::subject();
        glm::vec3 offset = target() - both.centre;
        offset.y = 0.0f;
        const float distance = std::max(glm::length(offset), 1e-6f);
        both.centre += offset * (std::min(0.3f * distance, 0.5f * both.height) / distance);
        both.height *= 1.25f;
        return both;
    }

    [[nodiscard]] Camera camera(const Orbit& orbit, float aspect) const override {
        return Scene::camera({orbit.yaw + camera_turn_, orbit.pitch, orbit.zoom}, aspect);
    }

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 2.45f, .pitch = 0.22f}; }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        const float height = actor().height();
        const glm::vec3 top = target();
        const glm::vec3 foot{top.x, 0.0f, top.z};
        list.shapes.push_back({.kind = Shape::Kind::cylinder,
                               .world_from_shape = to_affine(Placement{0.5f * (top + foot)}),
                               .size = {0.025f * height, std::abs(top.y), 0.025f * height},
                               .colour = glm::vec3(0.12f)});
        list.decals.push_back(
            {.kind = Decal::Kind::ring, .position = foot, .size = 0.45f * height, .colour = {target_colour, 0.8f}});

        const Placement& step = actor().instance.root_motion();
        if (glm::length(step.position) < 1e-4f * height) return;
        const float heading = actor().placement().heading + heading_of(step.position);
        list.decals.push_back(
            {.kind = Decal::Kind::arrow,
             .position = (Placement{actor().position(), heading} * Placement{0.45f * height * forward_axis}).position,
             .heading = heading,
             .size = 0.25f * height,
             .colour = {0.05f, 0.3f, 0.9f, 0.8f}});
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        if (is_pivotal_) return {{"Speed", fmt::format("{:.2f} m/s", actor().get("speed"))}};
        return {{"To the left", fmt::format("{:.2f} m/s", actor().get("velocity_x"))},
                {"Forward", fmt::format("{:.2f} m/s", actor().get("velocity_z"))}};
    }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        return {{"W A S D", "move"}, {"Shift", "faster"}, {"Q", is_pivotal_ ? "face the target" : "turn and go"}};
    }

    Controller controller_;
    GaitSpeeds speeds_;
    float camera_turn_ = 0.0f;
    bool is_pivotal_ = false;
};

}  // namespace

std::unique_ptr<Scene> scenes::strafe(const SceneOptions& /*options*/) {
    return std::make_unique<Strafe>();
}

}  // namespace sinew
