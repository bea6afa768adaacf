#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/footprints.h"
#include "app/scene/scenes/bodies/physique.h"
#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew {
namespace {

constexpr std::size_t max_clips = 8;

constexpr std::array<Physique, 3> physiques{{
    {.name = "Child", .legs = 0.6f, .arms = 0.62f, .trunk = 0.68f, .head = 0.95f, .girth = 0.72f},
    {.name = "Lanky", .legs = 1.3f, .arms = 1.25f, .trunk = 1.05f, .head = 0.95f, .girth = 0.85f},
    {.name = "Brute", .legs = 0.78f, .arms = 1.2f, .trunk = 1.15f, .head = 0.95f, .girth = 1.45f},
}};
constexpr std::array<float, 3> lanes_across{-0.9f, 1.05f, 2.2f};
constexpr std::array<glm::vec3, 3> physique_tints{{{1.0f, 0.85f, 0.55f}, {0.7f, 1.0f, 0.75f}, {1.0f, 0.65f, 0.65f}}};

/// The main roles first. A clip that travels but is no gait would scatter the row.
std::vector<std::string> clips_to_show(const Project& project) {
    std::vector<std::string> names;
    const Description& description = project.character.description();
    const auto offer = [&](const Clip* clip) {
        if (!clip || clip->is_additive() || names.size() == max_clips || std::ranges::count(names, clip->name) > 0)
            return;
        const bool stays = glm::length(clip->root_at(clip->duration).position) < 0.05f * description.body.height;
        if (stays || !clip->foot_downs.empty()) names.push_back(clip->name);
    };
    for (const char* role : {"walk", "run", "idle", "crouch_walk", "wave"})
        offer(project.character.description().role(role));
    for (const Clip& clip : description.clips) offer(&clip);
    return names;
}

/// A state for each clip, chosen by the parameter `shown_clip` and played at `pace`.
Character playing_each(Description description, std::span<const std::string> clips) {
    NodeSpec machine{.settings = MachineNodeSpec{}};
    for (const std::string& clip : clips) {
        const auto index = static_cast<float>(machine.children.size());
        machine.children.push_back(
            {.name = clip, .settings = ClipNodeSpec{.clip = clip, .rate = {.parameter = "pace"}, .loops = 0}});
        machine.transitions().push_back(
            {.to = clip, .when = {{"shown_clip", Comparison::equal, index}}, .duration = 0.35f});
    }
    description.graph = {.parameters = {{.name = "shown_clip", .range = {0.0f, max_clips}},
                                        {.name = "pace", .initial = 1.0f, .range = {0.0f, 3.0f}}},
                         .layers = {{.name = "base", .root = std::move(machine)}}};
    description.post.goals.clear();  // They may be weighted by parameters of the graph that this one replaces.
    return make_character(std::move(description));
}

/// The rig beside three bodies made from it, all playing one clip.
class Retarget final : public SceneOf<Retarget> {
    void set_up(const Project& project) override {
        const Description& own = project.character.description();
        if (project.is_pack()) throw Error("it needs model files: a pack holds only the finished clips");
        if (own.body.legs.size() != 2 || own.body.legs[0].knee == no_joint || own.body.legs[1].knee == no_joint)
            throw Error("it needs a humanoid, with two legs that have knees");
        clips_ = clips_to_show(project);
        if (clips_.empty()) throw Error("it needs a clip");

        const float spacing =
            std::max(spawn(0, playing_each(project.character.description(), clips_)).height() / 1.75f, 0.01f);
        for (std::size_t body = 0; body < physiques.size(); ++body) {
            spawn(body + 1, playing_each(with_physique(project, physiques[body], clips_), clips_),
                  {actor().position() + spacing * lanes_across[body] * left_axis})
                .tint = physique_tints[body];
        }
        spacing_ = spacing;
        add_control({.kind = Control::Kind::choice, .name = "clip", .label = "Clip", .choices = clips_});
    }

    void steer(const Input& /*input*/, float /*seconds*/) override {
        const glm::vec2 lead_velocity = shown_clip(actor()).velocity();
        for (std::size_t index = 0; index < actors().size(); ++index) {
            Actor& each = actor(index);
            each.set("shown_clip", static_cast<float>(shown()));

            // Each keeps its own stride, so to stay abreast the short take more steps than the tall.
            const float speed = glm::length(shown_clip(each).velocity());
            if (index == 0 || shown_clip(each).foot_downs.empty() || !(speed * glm::length(lead_velocity) > 1e-4f)) {
                each.set("pace", 1.0f);
                continue;
            }
            const glm::vec3 behind =
                actor().position() + spacing_ * lanes_across[index - 1] * left_axis - each.position();
            const float lag = glm::dot(glm::vec2(behind.x, behind.z), glm::normalize(lead_velocity)) / spacing_;
            each.set("pace", glm::length(lead_velocity) / speed * (1.0f + std::clamp(lag, -0.2f, 0.2f)));
        }
    }

    void animate(double seconds) override {
        Scene::animate(seconds);
        for (std::size_t index = 0; index < actors().size(); ++index) prints_[index].watch(actor(index), nullptr);
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        for (std::size_t index = 0; index < actors().size(); ++index) {
            const Actor& each = actor(index);
            std::string text = index == 0 ? "Source" : physiques[index - 1].name;
            if (const Clip& clip = shown_clip(each); !clip.foot_downs.empty()) {
                const float strides = 0.5f * static_cast<float>(clip.foot_downs.size());
                text += fmt::format("\nstride {:.2f} m", glm::length(clip.velocity()) * clip.duration / strides);
            }
            list.labels.push_back({each.position() + (each.height() + 0.08f * spacing_) * up_axis, std::move(text)});
            prints_[index].draw(list);
        }
    }

    [[nodiscard]] Subject subject() const override {
        Subject row = all_actors();
        row.height *= 1.15f;  // For the labels.
        return row;
    }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.4f, .pitch = 0.2f, .zoom = 1.15f}; }

    [[nodiscard]] int shown() const {
        return std::clamp(static_cast<int>(value("clip")), 0, static_cast<int>(clips_.size()) - 1);
    }
    [[nodiscard]] const Clip& shown_clip(const Actor& body) const {
        return *std::ranges::find(body.description().clips, clips_[shown()], &Clip::name);
    }

    std::vector<std::string> clips_;
    std::array<Footprints, physiques.size() + 1> prints_;
    float spacing_ = 1.0f;
};

}  // namespace

std::unique_ptr<Scene> scenes::retarget(const SceneOptions& /*options*/) {
    return std::make_unique<Retarget>();
}

}  // namespace sinew
