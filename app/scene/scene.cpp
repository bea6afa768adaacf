#include "app/scene/scene.h"

#include <algorithm>
#include <chrono>

#include "renderer/bones.h"
#include "sinew/ground.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew {
namespace {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const noexcept {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The posed figure's extent, in model space. Only a body has its travel taken out of its clips, so anything else is
/// measured through the whole clip that it plays.
Subject extent_of(Actor actor) {
    const Description& description = actor.description();
    const std::vector<PlayingClip> playing = playing_clips(actor.instance);
    const int poses = description.body.legs.empty() && !playing.empty() ? 24 : 1;
    Bounds bounds;
    for (int pose = 0; pose < poses; ++pose) {
        if (pose > 0) {
            actor.instance.update(actor.instance.character().duration(playing.front().clip) /
                                  static_cast<float>(poses));
            actor.evaluate(nullptr);
        }
        Figure figure = actor.figure();
        figure.world_from_model = {};
        bounds.add(measure(figure));
    }
    const glm::vec3 size = 2.0f * bounds.half_size();
    const float longest = std::max({size.x, size.y, size.z});
    if (bounds.empty() || !(longest > 1e-6f) || !std::isfinite(longest)) return {};

    const float width = std::hypot(size.x, size.z);
    Subject subject{bounds.centre(), std::max(size.y, 0.45f * width), width};
    if (description.body.legs.size() == 2)
        subject.centre.x = subject.centre.z = 0.0f;  // Or turning would swing the view.
    return subject;
}

/// Holds the morphs that `input` sets, and lets go of those that only `last` did.
void set_morphs(Actor& actor, const Input& input, const Input& last) {
    for (const Input* each : {&last, &input}) {
        for (auto entry = each->values.lower_bound(setting::morph_prefix);
             entry != each->values.end() && entry->first.starts_with(setting::morph_prefix); ++entry) {
            if (const auto channel =
                    actor.instance.character().find_channel(entry->first.substr(setting::morph_prefix.size())))
                actor.instance.set_channel(*channel, each == &input ? std::optional(entry->second) : std::nullopt);
        }
    }
}

}  // namespace

Scene::Scene() = default;
Scene::Scene(const Scene& other) = default;
Scene::~Scene() = default;

std::unique_ptr<Scene> Scene::rebound(std::shared_ptr<const Project> project) const {
    std::unique_ptr<Scene> copy = clone();
    copy->bind(std::move(project));
    return copy;
}

void Scene::bind(std::shared_ptr<const Project> project) {
    const bool is_new = !project_;
    const bool keeps_model =
        !is_new && project_->character.description().model == project->character.description().model;
    project_ = std::move(project);
    set_up(*project_);
    play_variants(true);
    if (is_new) {
        step({}, 0.0);
    } else {
        for (Actor& each : actors_) evaluate(each);
    }
    if (!keeps_model) figure_ = extent_of(actor());
    if (is_new) follow_ = {};
    follow_.follow(subject(), 0.0f);
}

void Scene::step(const Input& input, double seconds) {
    const Stopwatch watch;
    times_ = {};
    if (last_input_ != input_) last_input_ = input_;
    if (input_ != input) input_ = input;

    read_controls();
    play_variants(false);
    steer(input_, static_cast<float>(seconds));
    hold_parameters();
    animate(seconds);
    set_morphs(actor(), input_, last_input_);

    time_ += seconds;
    follow_.follow(subject(), static_cast<float>(seconds));
    times_.total = watch.seconds();
}

void Scene::play_variants(bool is_respawned) {
    const Variant wanted = variant_for(input_);
    const bool has_changed = is_respawned || wanted != variant_;
    const float locking = input_.value(setting::lock_feet, -1.0f);
    if (!has_changed && locking == last_input_.value(setting::lock_feet, -1.0f)) return;

    variant_ = wanted;
    Variant for_others = wanted;
    for_others.clip.clear();
    for_others.holds_clip = for_others.is_manual = false;
    for (Actor& each : actors_) {
        if (has_changed) {
            const Character played = make_variant(each.character, &each == &actor() ? wanted : for_others);
            if (&played.data() != &each.instance.character().data()) each.instance.rebind(played);
        }
        set_foot_locking(each.instance, locking < 0.0f ? each.description().post.lock_feet : locking > 0.5f);
    }
}

void Scene::animate(double seconds) {
    for (Actor& each : actors_) update(each, seconds);
    for (Actor& each : actors_) evaluate(each);
}

void Scene::update(Actor& actor, double seconds) {
    const Stopwatch watch;
    actor.instance.update(seconds);
    if (const Ground* terrain = ground()) {
        Placement standing = actor.placement();
        standing.position.y = terrain->below(standing.position).height;
        actor.instance.set_placement(standing);
    }
    times_.update += watch.seconds();
}

void Scene::evaluate(Actor& actor) {
    actor.evaluate(ground(), &times_.evaluate);
}

Actor& Scene::spawn(std::size_t index, const Character& character, const Placement& start) {
    if (index >= actors_.size()) return actors_.emplace_back(character, start);
    Actor& respawn = actors_[index];
    respawn.character = character;
    respawn.instance.rebind(index == 0 ? make_variant(character, variant_) : character);
    respawn.model_pose.resize(character.joint_count());
    return respawn;
}

void Scene::restart(Actor& actor, const Placement& start) {
    const bool locks_feet = foot_locking(actor.instance);
    actor.instance = Instance(actor.instance.character());
    actor.instance.set_placement(start);
    set_foot_locking(actor.instance, locks_feet);
}

Subject Scene::subject() const {
    return {transform_point(to_affine(actor().placement()), figure_.centre), figure_.height, figure_.width};
}

Subject Scene::all_actors() const {
    Bounds places;
    float tallest = 0.0f;
    for (const Actor& each : actors_) {
        places.add(each.position());
        tallest = std::max(tallest, each.height());
    }
    if (places.empty()) return Scene::subject();
    const float scale = tallest / std::max(actor().height(), 1e-6f);
    const glm::vec3 spread = 2.0f * places.half_size();
    return {places.centre() + scale * figure_.centre.y * up_axis, 1.1f * scale * figure_.height + spread.y,
            std::hypot(spread.x, spread.z) + scale * figure_.width};
}

Camera Scene::camera(const Orbit& orbit, float aspect) const {
    return follow_.camera(orbit, aspect);
}

void Scene::draw(DrawList& list, const Orbit& orbit, float aspect) const {
    list.camera = camera(orbit, aspect);
    for (const Actor& each : actors_) list.figures.push_back(each.figure());
    for (const Handle& each : handles_) {
        list.shapes.push_back({.kind = Shape::Kind::sphere,
                               .world_from_shape = to_affine(Placement{each.position}),
                               .size = glm::vec3(2.0f * each.radius),
                               .colour = each.colour});
    }
    draw_scenery(list, aspect);
}

void Scene::draw_scenery(DrawList& /*list*/, float /*aspect*/) const {}

std::size_t Scene::size_in_bytes() const noexcept {
    std::size_t bytes = sizeof(*this);
    for (const Actor& each : actors_) bytes += each.instance.size_in_bytes() + each.model_pose.size() * sizeof(Affine);
    return bytes;
}

}  // namespace sinew
