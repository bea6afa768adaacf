#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/scene/controllers/directional.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr glm::vec3 target_colour{0.9f, 0.2f, 0.04f};

/// The project itself if it can step every way; else one that borrows the directions it lacks.
Project able_to_strafe(const Project& project) {
    CharacterFile edited = project.authored;
    const auto lacks = [&](const char* walk, const char* run) {
        return !project.character.description().role(walk) && !project.character.description().role(run);
    };
    const auto borrow = [&](const char* role) {
        if (!project.character.description().role(role))
            edited.set_role(role, needed_default_clip(project, edited, role));
    };
    const bool lacks_sides = lacks("strafe_left", "run_left") || lacks("strafe_right", "run_right");
    if (lacks("walk_back", "run_back")) borrow("walk_back");
    if (lacks_sides) {
        for (const char* role : {"strafe_left", "strafe_right", "walk_forward_left", "walk_forward_right",
                                 "walk_back_left", "walk_back_right"}) {
            borrow(role);
        }
    }
    if (edited != project.authored || !project.character.find_parameter("targeted"))
        edited.graph = {};  // The default graph has the blend space.
    return edited == project.authored ? project : rebuild(project, edited);
}

/// Targeted movement on a 2D blend space, beside pivotal movement, under a camera that locks on to the target.
class Strafe final : public SceneOf<Strafe> {
    void set_up(const Project& project) override {
        const Project able = able_to_strafe(project);
        const float height = spawn(0, able.character).height();
        directional_.fit(able.character.description());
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
        if (is_pivotal_) {
            directional_.pivot(actor(), input, input.view_heading + camera_turn_, seconds);
        } else {
            directional_.circle(actor(), input, target(), seconds);
            const float lag = wrap_angle(actor().placement().heading - camera_turn_);
            camera_turn_ = wrap_angle(camera_turn_ - lag * std::expm1(-2.0f * seconds));
        }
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
        const float heading = actor().placement().heading + std::atan2(step.position.x, step.position.z);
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

    Directional directional_;
    float camera_turn_ = 0.0f;
    bool is_pivotal_ = false;
};

}  // namespace

std::unique_ptr<Scene> scenes::strafe(const SceneOptions& /*options*/) {
    return std::make_unique<Strafe>();
}

}  // namespace sinew
