#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <optional>

#include <fmt/core.h>

#include "app/scene/recording/frame_log.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "renderer/bones.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

struct Lesson {
    const char* title;
    bool match_steps;
    bool blend_period;
    glm::vec3 tint;
};

/// The right way comes first, since the first actor is the one that is traced.
constexpr std::array<Lesson, 3> all_lessons{{{"Phase sync", true, true, {1.0f, 1.0f, 1.0f}},
                                             {"Blended period", false, true, {0.5f, 0.7f, 1.0f}},
                                             {"Naive blend", false, false, {1.0f, 0.3f, 0.3f}}}};

/// The planted foot's mean ground speed over the last few seconds.
class SlideGauge {
public:
    static constexpr double seconds = 4.0;

    void add(const Actor& actor, double time) {
        last_ = log_frame(actor, time, last_ ? &*last_ : nullptr, nullptr);
        if (last_->slide) samples_.push_back({time, *last_->slide});
        while (!samples_.empty() && samples_.front().time < time - seconds) samples_.pop_front();
    }

    [[nodiscard]] float metres_per_second() const {
        float sum = 0.0f;
        for (const Sample& sample : samples_) sum += sample.speed;
        return samples_.empty() ? 0.0f : sum / static_cast<float>(samples_.size());
    }

private:
    struct Sample {
        double time;
        float speed;
    };

    std::deque<Sample> samples_;
    std::optional<FrameLog> last_;
};

/// Clips that were authored in step need no phase sync, and so would teach nothing.
bool start_in_step(const Clip& walk, const Clip& run) {
    if (walk.foot_downs.empty() || run.foot_downs.empty()) return false;
    const auto first_phase = [](const Clip& clip) {
        return -0.5f * static_cast<float>(clip.foot_downs.size()) * clip.foot_downs[0] / clip.duration;
    };
    return std::abs(std::remainder(first_phase(walk) - first_phase(run), 1.0f)) < 0.25f;
}

/// As a share of its speed: what no way of blending can take away.
float slide_alone(Description description, const NodeSpec& clip) {
    constexpr double step = 1.0 / 60.0;
    description.graph.layers = {{.name = "base", .root = clip}};
    Actor actor(make_character(std::move(description)));
    SlideGauge gauge;
    double time = 0.0;
    for (; time < SlideGauge::seconds; time += step) {
        actor.instance.update(step);
        actor.evaluate(nullptr);
        gauge.add(actor, time);
    }
    return gauge.metres_per_second() / std::max(glm::length(actor.position()) / static_cast<float>(time), 1e-6f);
}

/// One mix of walk and run, blended three ways, with no foot locking to hide the result.
class Lessons final : public SceneOf<Lessons> {
    void set_up(const Project& project) override {
        CharacterFile edited = project.authored;
        const std::string walk = needed_clip(project, edited, "walk");
        std::string run = needed_clip(project, edited, "run");
        if (run == walk) run = needed_default_clip(project, edited, "run");

        Project able = edited == project.authored ? project : rebuild(project, edited);
        mirrors_run_ = !able.is_pack() && start_in_step(clip_named(able.character.description(), walk),
                                                        clip_named(able.character.description(), run));
        if (mirrors_run_) {
            run = add_mirrored_clip(edited, run);
            able = rebuild(able, edited);
        }
        Actor standing(able.character);
        standing.evaluate(nullptr);
        spacing_ = 1.05f * std::max(standing.height(), 2.0f * measure(standing.figure()).half_size().z);

        Description description = able.character.description();
        description.post.lock_feet = false;
        description.post.lean.reset();
        NodeSpec blend{.settings = BlendNodeSpec{.x = {.parameter = "mix", .smoothing = 0.2f}},
                       .children = {natural_node(able.character.description(), walk),
                                    natural_node(able.character.description(), run)}};
        slides_alone_ = {slide_alone(description, blend.children[0]), slide_alone(description, blend.children[1])};
        blend.children[1].at.x = 1.0f;
        description.graph.layers = {{.name = "base", .root = blend}};
        add_parameter(description.graph, {.name = "mix", .initial = 0.5f});
        for (std::size_t index = 0; index < all_lessons.size(); ++index) {
            const Lesson& lesson = all_lessons[index];
            description.graph.sync_groups = {{.match_steps = lesson.match_steps, .blend_period = lesson.blend_period}};
            spawn(index, make_character(description), {place_in_file(index)}).tint = lesson.tint;
        }
        add_control({.name = "mix", .label = "Walk to run", .value = 0.5f, .help = "The run's weight in the blend."});
    }

    /// One behind another, so that all three are seen from the side, where sliding shows best.
    [[nodiscard]] glm::vec3 place_in_file(std::size_t index) const {
        return -spacing_ * static_cast<float>(index) * forward_axis;
    }

    void steer(const Input& /*input*/, float /*seconds*/) override {
        for (std::size_t index = 0; index < all_lessons.size(); ++index) actor(index).set("mix", value("mix"));
    }

    void animate(double seconds) override {
        for (std::size_t index = 0; index < all_lessons.size(); ++index) {
            // All three cover the same ground, as they would under one game's controller.
            Actor& each = actor(index);
            update(each, seconds);
            each.move({0.0f, 0.0f, actor().position().z + place_in_file(index).z - each.position().z});
            evaluate(each);
            if (seconds > 0.0) gauges_[index].add(each, time() + seconds);
        }
        if (seconds > 0.0) speed_ = glm::length(actor().instance.root_motion().position) / static_cast<float>(seconds);
    }

    [[nodiscard]] std::string slide_text(std::size_t index) const {
        return fmt::format("feet slide {:.0f}%", 100.0f * gauges_[index].metres_per_second() / std::max(speed_, 1e-6f));
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        for (std::size_t index = 0; index < all_lessons.size(); ++index) {
            list.labels.push_back({actor(index).position() + caption_height(actor().description()) * up_axis,
                                   fmt::format("{}\n{}", all_lessons[index].title, slide_text(index))});
        }
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        std::vector<Readout> lines{{"Speed", fmt::format("{:.2f} m/s", speed_)}};
        for (std::size_t index = all_lessons.size(); index-- > 0;)
            lines.push_back({all_lessons[index].title, slide_text(index)});
        lines.push_back({"Clips alone", fmt::format("walk slides {:.0f}%, run {:.0f}%", 100.0f * slides_alone_[0],
                                                    100.0f * slides_alone_[1])});
        if (mirrors_run_) lines.push_back({"Run", "mirrored, to start on the other foot"});
        return lines;
    }

    [[nodiscard]] Subject subject() const override { return all_actors(); }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 1.4f, .pitch = 0.14f, .zoom = 0.95f}; }

    std::array<SlideGauge, all_lessons.size()> gauges_;
    std::array<float, 2> slides_alone_{};  ///< The walk's and the run's.
    float spacing_ = 0.0f;
    float speed_ = 0.0f;
    bool mirrors_run_ = false;
};

}  // namespace

std::unique_ptr<Scene> scenes::lessons(const SceneOptions& /*options*/) {
    return std::make_unique<Lessons>();
}

}  // namespace sinew
