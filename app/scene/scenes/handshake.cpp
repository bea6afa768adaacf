#include <algorithm>
#include <array>

#include "app/scene/controllers/steering.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/rehearsal.h"
#include "renderer/draw_list.h"
#include "sinew/attachment.h"
#include "sinew/controller.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/registration.h"

namespace sinew {
namespace {

constexpr const char* handshake_act = "handshake";
constexpr const char* clasp_locator = "clasp";
constexpr float handshake_fade = 0.55f;
constexpr float clasp_share = 0.3f;  ///< Of the clip, when the hands meet.
constexpr float seconds_after_handshake = 1.2f;

/// Where this rig's right palm is when the hands meet, which depends on its arms.
glm::vec3 palm_in(const Character& character, const Clip& clip) {
    const std::optional<AttachPointId> palm = find_attach_point(character, "hand_right");
    if (!palm) throw Error("it needs a rig with a right hand");
    Description description = character.description();
    description.graph.layers = {{.name = "base", .root = clip_node(clip.name)}};
    Instance instance(make_character(std::move(description)));
    Workspace workspace(instance.character());
    instance.update(clasp_share * clip.duration);
    instance.evaluate(workspace);
    return world_from_point(instance, workspace, *palm).translation();
}

/// Two characters walk up from anywhere and register on one locator, from opposite sides.
class Handshake final : public SceneOf<Handshake> {
    struct Party {
        Controller controller;
        std::optional<Registration> registration;
        bool has_set_off = false;
    };

    void set_up(const Project& project) override {
        CharacterFile document = project.authored;
        const std::string clip = needed_default_clip(project, document, handshake_act);
        const Project lent = rebuild(project, document);
        walk_speed_ = lent.character.description().gait_speeds().walk;
        if (!(walk_speed_ > 0.0f)) throw Error("it needs a walk");

        ActList acts(lent.character);
        acts.add(handshake_act, clip, handshake_fade);
        acts.add_locator(clip, clasp_locator, {palm_in(lent.character, acts.clip(clip))});
        const Character character = acts.build();
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            spawn(index, character).tint = index == 0 ? glm::vec3(1.0f) : glm::vec3(1.0f, 0.72f, 0.5f);
            parties_[index].registration.emplace(character, clip, clasp_locator,
                                                 clasp_share * acts.clip(clip).duration);
        }
        scale_ = stature(character);
        for (const Control& control : start_controls()) add_control(control);
        add_handle({.name = "meeting", .radius = 0.05f * scale_, .stays_level = true});
    }

    [[nodiscard]] glm::vec3 meeting() const { return handles().front().position * glm::vec3(1.0f, 0.0f, 1.0f); }
    [[nodiscard]] Placement target(std::size_t index) const { return {meeting(), index == 0 ? 0.0f : pi}; }
    [[nodiscard]] Placement stand(std::size_t index) const {
        return parties_[index].registration->ideal_start(target(index));
    }

    void begin_run() {
        Rng rng = rehearsal_.rng();
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            const float bearing = rng.uniform(-0.9f, 0.9f);
            const Placement away{rng.uniform(1.4f, 2.6f) * scale_ * -forward_axis, rng.uniform(-1.2f, 1.2f)};
            restart(actor(index), stand(index) * Placement{.heading = bearing} * away);
            parties_[index].registration->cancel();
            parties_[index].controller = {};
            parties_[index].has_set_off = false;
        }
        has_met_ = false;
        rested_ = 0.0f;
    }

    void steer(const Input& /*input*/, float seconds) override {
        if (rehearsal_.begins(value("start"), pressed("again") || rested_ > seconds_after_handshake)) begin_run();
        if (!has_met_) {
            approach(seconds);
        } else if (actor().instance.state() != handshake_act) {
            rested_ += seconds;
        }
    }

    /// Whoever is nearer waits, then keeps pace, so that both arrive together and the warp has little to do.
    void approach(float seconds) {
        std::array<float, 2> distances{};
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            distances[index] = glm::distance(actor(index).position(), stand(index).position);
        }
        const float furthest = std::max(distances[0], distances[1]);
        const float pace = walk_speed_ * glm::mix(0.7f, 1.0f, smooth_step(0.3f, 1.2f, furthest / scale_));
        has_met_ = furthest < 0.55f * pace * handshake_fade;
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            Party& party = parties_[index];
            Actor& walker = actor(index);
            if (has_met_) {
                walker.set(handshake_act, 1.0f);
                walker.set("speed", 0.0f);
                party.registration->begin(target(index), handshake_fade);
                continue;
            }
            const float share = distances[index] / furthest;
            party.has_set_off = share > (party.has_set_off ? 0.5f : 0.85f);

            // Aiming short of the spot curves the path, so that it ends facing the partner.
            const glm::vec3 aim = (stand(index) * Placement{-0.4f * distances[index] * forward_axis}).position;
            const float error = wrap_angle(heading_of(aim - walker.position()) - walker.placement().heading);
            party.controller.drive(walker.instance, party.has_set_off ? pace * share * share : 0.0f,
                                   std::clamp(4.0f * error, -3.0f, 3.0f), seconds);
        }
    }

    void animate(double seconds) override {
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            update(actor(index), seconds);
            parties_[index].registration->warp(actor(index).instance, static_cast<float>(seconds));
        }
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            watch_partner(actor(index), actor(1 - index));
            evaluate(actor(index));
        }
    }

    /// Until the clip takes over the head.
    void watch_partner(Actor& watcher, const Actor& partner) const {
        const std::optional<GoalId> look = find_goal(watcher.instance.character(), "look");
        if (!look) return;
        const float weight =
            0.8f * smooth_step(1.2f, 2.0f, glm::distance(watcher.position(), partner.position()) / scale_);
        set_goal(watcher.instance, *look, {partner.position() + 0.9f * partner.height() * up_axis, weight});
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        const glm::vec4 colour(1.0f, 0.35f, 0.05f, 0.7f);
        for (std::size_t index = 0; index < parties_.size(); ++index) {
            list.decals.push_back({.kind = Decal::Kind::ring,
                                   .position = stand(index).position,
                                   .size = 0.6f * scale_,
                                   .colour = colour});
        }
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        return {gap_readout(std::max(locator_gap(actor(0), clasp_locator, meeting()),
                                     locator_gap(actor(1), clasp_locator, meeting())))};
    }
    [[nodiscard]] Subject subject() const override { return all_actors(); }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 1.3f, .pitch = 0.2f}; }

    std::array<Party, 2> parties_;
    Rehearsal rehearsal_;
    float walk_speed_ = 0.0f;
    float scale_ = 1.0f;
    float rested_ = 0.0f;
    bool has_met_ = false;
};

}  // namespace

std::unique_ptr<Scene> scenes::handshake(const SceneOptions& /*options*/) {
    return std::make_unique<Handshake>();
}

}  // namespace sinew
