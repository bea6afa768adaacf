#include <array>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/cinematic_script.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr double curtain_seconds = 3.0;

struct Subtitle {
    const char* event;
    const char* text;
};

constexpr std::array<Subtitle, 3> subtitles{{{"line_hello", "Hello! You are just in time for my best move."},
                                             {"line_ovation", "An ovation! Thank you, thank you!"},
                                             {"line_silence", "Tough crowd."}}};

/// Plays the script: sets the shot from the global clock, and answers the events.
class Cinematic final : public SceneOf<Cinematic> {
    void set_up(const Project& project) override {
        script_ = write_script(project);
        spawn(0, script_->performer, mark(0));
        spawn(1, script_->audience, mark(1)).tint = {0.45f, 0.68f, 1.0f};
        add_control({.kind = Control::Kind::button, .name = "applaud", .label = "Applaud", .key = "E"});
        add_control({.kind = Control::Kind::button, .name = "restart", .label = "Start again", .key = "R"});
        add_control({.kind = Control::Kind::toggle,
                     .name = "film_camera",
                     .label = "Camera from the locator",
                     .value = 1.0f,
                     .help = "Switch it off to look around, and to see the locator move."});
    }

    [[nodiscard]] Placement mark(int index) const {
        return {(index == 0 ? -0.5f : 0.5f) * script_->start_distance * forward_axis, index == 0 ? 0.0f : pi};
    }

    [[nodiscard]] Shot shot() const { return shot_at(take_.clock); }

    [[nodiscard]] Shot shot_at(double now) const {
        if (now < script_->greeting) return Shot::arrival;
        if (now < script_->performance) return Shot::greeting;
        if (now < script_->ending) return Shot::performance;
        if (now < script_->curtain) return take_.was_applauded ? Shot::ovation : Shot::silence;
        return Shot::curtain;
    }

    void steer(const Input& /*input*/, float seconds) override {
        if (pressed("restart") || take_.clock > script_->curtain + curtain_seconds) {
            take_ = {};
            for (int index = 0; index < 2; ++index) restart(actor(index), mark(index));
        }
        if (take_.prompt_ends && (pressed("applaud") || struck("PadA"))) {
            take_.was_applauded = true;
            take_.prompt_ends.reset();
            take_.subtitle = "(applause)";
        }
        // A shot that starts within this step is entered now, so that even a long step misses none of its events.
        const auto next = static_cast<float>(shot_at(take_.clock + seconds));
        for (int index = 0; index < 2; ++index) actor(index).set("shot", next);
    }

    void animate(double seconds) override {
        Scene::animate(seconds);
        take_.clock += seconds;

        const Actor& performer = actor();
        for (const Subtitle& subtitle : subtitles) {
            if (performer.fired(subtitle.event)) take_.subtitle = subtitle.text;
        }
        if (performer.fired("prompt_open")) {
            take_.prompt_ends = take_.clock + script_->prompt_seconds;
            take_.subtitle = "";
        }
        if (performer.fired("prompt_close") || shot() != Shot::performance) take_.prompt_ends.reset();
        if (shot() == Shot::curtain) take_.subtitle = "The end";
        follow_locator();
    }

    /// When no playing clip has the locator, the camera stays where it was.
    void follow_locator() {
        const auto id = actor().instance.character().find_locator("camera");
        const auto locator = id ? actor().instance.locator(*id) : std::nullopt;
        if (!locator) return;
        const Affine world_from_camera = to_affine(actor().placement()) * to_affine(*locator);
        const glm::vec3 eye = world_from_camera.translation();
        const float focus = glm::distance(eye, Scene::subject().centre);
        film_camera_ = {.eye = eye, .target = transform_point(world_from_camera, focus * forward_axis)};
    }

    [[nodiscard]] bool is_filming() const { return value("film_camera") > 0.5f; }

    [[nodiscard]] Camera camera(const Orbit& orbit, float aspect) const override {
        return is_filming() ? film_camera_ : Scene::camera(orbit, aspect);
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        const Camera& view = list.camera;
        const glm::vec3 ahead = view.target - view.eye;
        const glm::vec3 down = glm::normalize(glm::cross(ahead, glm::cross(ahead, up_axis)));
        const glm::vec3 low_centre =
            view.target + 0.86f * std::tan(0.5f * view.field_of_view) * glm::length(ahead) * down;
        if (take_.prompt_ends) {
            const double left = std::max(*take_.prompt_ends - take_.clock, 0.0);
            list.labels.push_back(
                {low_centre, fmt::format("Press E to applaud!  {:.1f} s", left), {1.0f, 0.7f, 0.15f}});
        } else if (*take_.subtitle != '\0') {
            list.labels.push_back({low_centre, take_.subtitle});
        }
        if (is_filming()) return;
        list.lines.push_back({film_camera_.eye, film_camera_.target, {1.0f, 0.5f, 0.05f, 0.8f}});
        list.labels.push_back({film_camera_.eye, "camera"});
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        const bool is_decided = take_.was_applauded || shot() > Shot::performance;
        const char* ending = take_.was_applauded ? "ovation" : "silence";
        return {{"Global clock", fmt::format("{:.2f} s", take_.clock)},
                {"Shot", std::string(actor().instance.state())},
                {"Ending", is_decided ? ending : "not decided"}};
    }

    [[nodiscard]] Subject subject() const override { return all_actors(); }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 1.2f, .pitch = 0.3f, .zoom = 0.6f}; }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return {{"E", "applaud"}, {"R", "start again"}}; }

    /// What one showing has come to.
    struct Take {
        double clock = 0.0;
        std::optional<double> prompt_ends;
        const char* subtitle = "";
        bool was_applauded = false;
    };

    std::optional<CinematicScript> script_;
    Take take_;
    Camera film_camera_;
};

}  // namespace

std::unique_ptr<Scene> scenes::cinematic(const SceneOptions& /*options*/) {
    return std::make_unique<Cinematic>();
}

}  // namespace sinew
