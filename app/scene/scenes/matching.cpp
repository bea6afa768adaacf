#include "app/scene/controllers/steering.h"
#include "app/scene/controllers/tour.h"
#include "app/scene/matching_view.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/acts.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"
#include "sinew/performed_takes.h"

namespace sinew {
namespace {

/// Motion matching beside loops, under one input. They tour until the user takes over.
class MatchingScene final : public SceneOf<MatchingScene> {
    void set_up(const Project& project) override {
        const Description& description = project.character.description();
        const bool matches = find_matching_node(description.graph) != nullptr;
        speeds_ = description.gait_speeds();
        apart_ = -0.8f * description.body.height * left_axis;
        spawn(0, matches ? project.character : make_character(with_performed_takes(project.character, 8, 40.0f)));
        spawn(1, matches ? make_character(without_matching(description)) : project.character, {apart_}).tint =
            glm::vec3(0.6f);
    }

    void steer(const Input& input, float seconds) override {
        is_touring_ = is_touring_ && !is_steering(input);
        const glm::vec2 move = wished_move(input) * wished_speed(input, speeds_);
        const glm::vec3 velocity = is_touring_ ? touring_velocity(speeds_, time())
                                               : turn_by(input.view_heading) * glm::vec3(-move.x, 0.0f, move.y);
        // The two take turns differently, so the twin makes up the ground as it goes.
        const glm::vec3 behind = actor().position() + apart_ - actor(1).position();
        const float haste = std::min(0.5f, 0.15f * glm::length(velocity) / std::max(glm::length(behind), 1e-6f));
        controllers_[0].go(actor().instance, velocity, seconds);
        controllers_[1].go(actor(1).instance, velocity + haste * behind, seconds);
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        draw_courses(actor(), list);
        const glm::vec3 above = caption_height(actor().description()) * up_axis;
        list.labels.push_back({actor().position() + above, "Matching"});
        list.labels.push_back({actor(1).position() + above, "Loops"});
    }

    [[nodiscard]] Subject subject() const override { return all_actors(); }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.7f, .pitch = 0.3f, .zoom = 0.75f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return {{"W A S D", "move"}, {"Shift", "run"}}; }

    std::array<Controller, 2> controllers_;
    GaitSpeeds speeds_;
    glm::vec3 apart_{0.0f};
    bool is_touring_ = true;
};

}  // namespace

std::unique_ptr<Scene> scenes::matching(const SceneOptions& /*options*/) {
    return std::make_unique<MatchingScene>();
}

}  // namespace sinew
