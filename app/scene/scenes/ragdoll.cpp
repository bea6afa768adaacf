#include "sinew/ragdoll.h"

#include <array>

#include <fmt/core.h>

#include "app/scene/controllers/walker.h"
#include "app/scene/rng.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/acts.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr const char* from_back = "get_up_back";
constexpr const char* from_front = "get_up_front";

// Seconds.
constexpr float nudge_time = 0.7f;
constexpr float shove_time = 2.0f;
constexpr float lying_time = 0.5f;
constexpr float mark_time = 0.5f;

/// A nudge that the character rides, a shove that fells it, and getting up again.
class RagdollScene final : public SceneOf<RagdollScene> {
    void set_up(const Project& project) override {
        // A rig that cannot borrow the clips for getting up blends straight back to standing.
        CharacterFile document = project.authored;
        const std::string back = add_default_clip(project, document, from_back);
        const std::string front = add_default_clip(project, document, from_front);
        ActList acts(document == project.authored ? project.character : rebuild(project, document).character);
        if (!back.empty()) acts.add(from_back, back, 0.0f);
        if (!front.empty()) acts.add(from_front, front, 0.0f);
        const Character character = acts.build();

        const Description& description = character.description();
        const Description* old = ragdoll_ ? &actor().character.description() : nullptr;
        if (!old || old->model != description.model || old->post.ragdoll != description.post.ragdoll)
            ragdoll_.emplace(character);
        spawn(0, character);
        walker_.speeds = project.character.description().gait_speeds();
        add_control({.kind = Control::Kind::button, .name = "nudge", .label = "Nudge", .key = "Q"});
        add_control({.kind = Control::Kind::button, .name = "shove", .label = "Shove", .key = "E"});
        add_control({.name = "strength", .label = "Strength", .value = 1.0f, .range = {0.0f, 3.0f}});
    }

    void steer(const Input& input, float seconds) override {
        is_touring_ = is_touring_ && !is_steering(input) && !pressed("nudge") && !pressed("shove");
        const Ragdoll::Mode mode = ragdoll_->mode();
        const bool is_up = (mode == Ragdoll::Mode::animated || mode == Ragdoll::Mode::reacting) &&
                           actor().instance.state() == own_state;
        walker_.steer(actor(), is_up ? input : Input{}, seconds);

        const auto passes = [&](float moment) {
            return is_touring_ && is_up && stood_ < moment && stood_ + seconds >= moment;
        };
        if (pressed("nudge") || passes(nudge_time)) strike(0.85f);
        if (pressed("shove") || passes(shove_time)) {
            ragdoll_->go_limp();
            strike(1.15f);
        }
        stood_ = is_up ? stood_ + seconds : 0.0f;
        lain_ = mode == Ragdoll::Mode::resting ? lain_ + seconds : 0.0f;
        since_blow_ += seconds;
        if (lain_ > lying_time && ragdoll_->mode() == Ragdoll::Mode::resting) {
            actor().set(ragdoll_->lies_face_up() ? from_back : from_front, 1.0f);
            ragdoll_->recover();
        }
    }

    /// From in front and from behind by turns, a little to one side.
    void strike(float force) {
        const BodyMap& body = actor().description().body;
        const int chest = body.spine.empty() ? body.hips : body.spine.back();
        const float bearing =
            actor().placement().heading + (blows_++ / 2 % 2 == 0 ? pi : 0.0f) + rng_.uniform(-0.7f, 0.7f);
        const glm::vec3 direction = turn_by(bearing) * forward_axis;
        const float speed = 1.3f * force * value("strength") * std::sqrt(stature(actor().character));
        ragdoll_->hit(JointId{chest}, direction * (speed * ragdoll_->mass()));
        blow_to_ = actor().joint_position(chest) - 0.1f * actor().height() * direction;
        blow_from_ = blow_to_ - 0.3f * force * actor().height() * direction;
        since_blow_ = 0.0f;
    }

    void animate(double seconds) override {
        Scene::animate(seconds);
        ragdoll_->apply(actor().instance, actor().model_pose, static_cast<float>(seconds));
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        if (since_blow_ >= mark_time) return;
        const glm::vec4 colour(1.0f, 0.35f, 0.05f, 1.0f - since_blow_ / mark_time);
        const glm::vec3 barb = 0.2f * (blow_from_ - blow_to_);
        for (const glm::vec3& end : {blow_from_, blow_to_ + barb + 0.5f * glm::length(barb) * up_axis,
                                     blow_to_ + barb - 0.5f * glm::length(barb) * up_axis}) {
            list.lines.push_back({end, blow_to_, colour, 5.0f});
        }
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        constexpr std::array modes{"animated", "reacting", "limp", "resting", "recovering"};
        return {{"Ragdoll", modes[static_cast<int>(ragdoll_->mode())]},
                {"Mass", fmt::format("{:.0f} kg", ragdoll_->mass())}};
    }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 1.05f, .pitch = 0.28f, .zoom = 0.85f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }

    std::optional<Ragdoll> ragdoll_;
    Walker walker_;
    Rng rng_;
    glm::vec3 blow_from_{0.0f};
    glm::vec3 blow_to_{0.0f};
    float since_blow_ = mark_time;
    float stood_ = 0.0f;
    float lain_ = 0.0f;
    int blows_ = 0;
    bool is_touring_ = true;
};

}  // namespace

std::unique_ptr<Scene> scenes::ragdoll(const SceneOptions& /*options*/) {
    return std::make_unique<RagdollScene>();
}

}  // namespace sinew
