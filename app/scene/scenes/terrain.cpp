#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/acts.h"
#include "app/scene/scenes/bodies/course.h"
#include "app/scene/scenes/bodies/footprints.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// The character walks over slopes and stairs and back, until the user takes over.
class Terrain final : public SceneOf<Terrain> {
    void set_up(const Project& project) override {
        spawn(0, project.character);
        walker_.speeds = project.character.description().gait_speeds();
        scale_ = stature(project.character);
        course_ = ObstacleCourse(scale_);
        add_control({.kind = Control::Kind::toggle,
                     .name = "fit_feet",
                     .label = "Fit feet to the ground",
                     .value = 1.0f,
                     .help = "Off, the character is only stood at the ground's height."});
    }

    void steer(const Input& input, float seconds) override {
        is_touring_ = is_touring_ && !is_steering(input);
        if (!is_touring_) return walker_.steer(actor(), input, seconds);

        // Out along the middle, and back in a lane beside it.
        const glm::vec3 place = actor().position();
        if (place.z > course_.length() + 0.6f * scale_) direction_ = -1.0f;
        if (place.z < 0.0f) direction_ = 1.0f;
        const float lane = direction_ > 0.0f ? 0.0f : 0.7f * scale_;
        const glm::vec3 way = glm::normalize(glm::vec3(lane - place.x, 0.0f, direction_ * scale_));
        const float error = wrap_angle(heading_of(way) - actor().placement().heading);
        walker_.controller.drive(actor().instance, walker_.speeds.walk, std::clamp(2.5f * error, -2.5f, 2.5f), seconds);
    }

    void animate(double seconds) override {
        const glm::vec3 before = actor().position();
        update(actor(), seconds);
        keep_from_edges(before);
        actor().evaluate(value("fit_feet") > 0.5f ? &course_ : nullptr, &times_.evaluate);
        prints_.watch(actor(), &course_);
    }

    /// Walls and drops stop the character, which slides along them.
    void keep_from_edges(const glm::vec3& before) {
        glm::vec3 place = before;
        for (const glm::vec3& axis : {left_axis, forward_axis}) {
            const float step = glm::dot(actor().position() - before, axis);
            const glm::vec3 probe = place + axis * (step + std::copysign(0.3f * scale_, step));
            if (std::abs(course_.below(probe).height - before.y) < 0.3f * scale_) place += axis * step;
        }
        place.y = course_.below(place).height;
        actor().move(place - actor().position());
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        list.shapes.insert(list.shapes.end(), course_.shapes().begin(), course_.shapes().end());
        prints_.draw(list);
    }

    [[nodiscard]] const Ground* ground() const noexcept override { return &course_; }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 1.25f, .pitch = 0.26f, .zoom = 0.8f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }

    ObstacleCourse course_;
    Footprints prints_;
    Walker walker_;
    float scale_ = 1.0f;
    float direction_ = 1.0f;
    bool is_touring_ = true;
};

}  // namespace

std::unique_ptr<Scene> scenes::terrain(const SceneOptions& /*options*/) {
    return std::make_unique<Terrain>();
}

}  // namespace sinew
