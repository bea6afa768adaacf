#include <cmath>

#include <fmt/core.h>

#include "app/scene/controllers/tour.h"
#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/acts.h"
#include "app/scene/spring_view.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// The character runs, turns and stops beside a twin with no springs, until the user takes over.
class SpringScene final : public SceneOf<SpringScene> {
    void set_up(const Project& project) override {
        const Description& description = project.character.description();
        chains_ = description.post.springs ? description.post.springs->chains.size() : 0;
        spacing_ = 0.75f * description.body.height;
        spawn(0, project.character);
        spawn(1, make_variant(project.character, {.without_springs = true}), {-spacing_ * left_axis}).tint =
            glm::vec3(0.6f);
        for (Walker& walker : walkers_) walker.speeds = description.gait_speeds();
        add_control({.kind = Control::Kind::toggle, .name = "colliders", .label = "Show chains and colliders"});
    }

    void steer(const Input& input, float seconds) override {
        is_touring_ = is_touring_ && !is_steering(input);
        for (std::size_t index = 0; index < walkers_.size(); ++index) {
            if (!(walkers_[index].speeds.walk > 0.0f)) {
                shake(actor(index), index, seconds);
            } else if (is_touring_) {
                walkers_[index].controller.go(actor(index).instance, touring_velocity(walkers_[index].speeds, time()),
                                              seconds);
            } else {
                walkers_[index].steer(actor(index), input, seconds);
            }
        }
    }

    /// What cannot walk is carried from side to side.
    void shake(Actor& carried, std::size_t index, float seconds) {
        const auto now = static_cast<float>(std::fmod(time() + seconds, 4.0));
        const float sway = now < 2.0f ? std::pow(std::sin(pi * now), 3.0f) : 0.0f;
        carried.instance.set_placement({spacing_ * (0.4f * sway - 2.0f * static_cast<float>(index)) * left_axis});
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        if (value("colliders") > 0.5f) draw_springs(actor(), list);
        const glm::vec3 above = caption_height(actor().description()) * up_axis;
        list.labels.push_back({actor().position() + above, chains_ > 0 ? "Springs" : "Nothing here swings"});
        list.labels.push_back({actor(1).position() + above, "Without"});
    }

    [[nodiscard]] Subject subject() const override { return all_actors(); }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.9f, .pitch = 0.15f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }
    [[nodiscard]] std::vector<Readout> readouts() const override { return {{"Chains", fmt::format("{}", chains_)}}; }

    std::array<Walker, 2> walkers_;
    std::size_t chains_ = 0;
    float spacing_ = 1.0f;
    bool is_touring_ = true;
};

}  // namespace

std::unique_ptr<Scene> scenes::springs(const SceneOptions& /*options*/) {
    return std::make_unique<SpringScene>();
}

}  // namespace sinew
