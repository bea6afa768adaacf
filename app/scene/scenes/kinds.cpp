#include <cmath>

#include <fmt/core.h>

#include "app/scene/crowd/cycles.h"
#include "app/scene/crowd/stand_ins.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "renderer/flipbook.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew {
namespace {

enum Kind { sprites, rigid_parts, keyframes, morph_targets, skin, kind_count };
constexpr std::array<const char*, kind_count> titles{"Sprites", "Rigid parts", "Vertex keyframes", "Morph targets",
                                                     "Skin"};

constexpr int sprite_frames = 8;
constexpr int exhibit_sprite_pixels = 160;
constexpr int keyframe_count = 16;
constexpr int morph_count = 4;

std::string size_text(std::size_t bytes) {
    return bytes < 1'000'000 ? fmt::format("{:.0f} kB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
}

std::size_t sum_over_meshes(const Model& model, const auto& count_in) {
    std::size_t sum = 0;
    for (const Mesh& mesh : model.meshes) sum += count_in(mesh);
    return sum;
}

std::vector<Figure> every_nth(const std::vector<Figure>& poses, std::size_t count) {
    std::vector<Figure> chosen;
    for (std::size_t i = 0; i < count; ++i) chosen.push_back(poses[i * poses.size() / count]);
    return chosen;
}

/// One cycle, made over into each of the other kinds.
struct Exhibits {
    Exhibits(const Character& character, float speed)
        : instanced(character),
          cycle(sample_cycle(character, instanced, speed, keyframe_count)),
          flipbook(std::make_shared<Flipbook>(every_nth(cycle.poses, sprite_frames), exhibit_sprite_pixels)),
          rigid(std::make_shared<Model>(as_rigid_parts(*instanced.model()))),
          keyed(std::make_shared<Model>(as_vertex_poses(cycle.poses))),
          morphed(std::make_shared<Model>(as_vertex_poses(every_nth(cycle.poses, morph_count)))) {}

    /// What each further clip costs, beyond the mesh and textures that all but the sprites share.
    [[nodiscard]] std::size_t clip_bytes(Kind kind, std::size_t joint_samples) const {
        switch (kind) {
            case sprites: return std::size_t{4} * flipbook->width() * flipbook->height();
            case keyframes:
                return sum_over_meshes(*keyed, [](const Mesh& mesh) { return mesh.vertices.size(); }) * keyframe_count *
                       2 * sizeof(glm::vec3);
            case morph_targets:
                return sum_over_meshes(*morphed, [](const Mesh& mesh) {
                    std::size_t offsets = 0;
                    for (const MorphTarget& target : mesh.morphs) offsets += target.offsets.size();
                    return offsets * sizeof(MorphOffset);
                });
            default: return joint_samples;
        }
    }

    [[nodiscard]] std::string detail(Kind kind) const {
        const std::size_t vertices =
            sum_over_meshes(*instanced.model(), [](const Mesh& mesh) { return mesh.vertices.size(); });
        switch (kind) {
            case sprites: return fmt::format("{} frames, {} directions", sprite_frames, flipbook->directions);
            case rigid_parts: return "no weights";
            case keyframes: return fmt::format("{} whole meshes", keyframe_count);
            case morph_targets: return fmt::format("{} blended poses", morph_count);
            default:
                return size_text(vertices * (sizeof(Vertex::slots) + sizeof(Vertex::weights))) + " of weights, once";
        }
    }

    InstancedModel instanced;
    SampledCycle cycle;
    std::shared_ptr<const Flipbook> flipbook;
    std::shared_ptr<const Model> rigid;
    std::shared_ptr<const Model> keyed;
    std::shared_ptr<const Model> morphed;
};

/// One walk, five ways, abreast. The actor is the skin, and the others follow its phase.
class Kinds final : public SceneOf<Kinds> {
public:
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.0f, .pitch = 0.14f}; }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        std::vector<Readout> lines(kind_count);
        for (int kind = 0; kind < kind_count; ++kind) lines[kind] = {titles[kind], cost(static_cast<Kind>(kind))};
        return lines;
    }

private:
    void set_up(const Project& project) override {
        // Turned half side on, which shows a stride best.
        spawn(0, project.character, {.heading = 0.9f});
        speed_ = project.character.description().gait_speeds().walk;
        exhibits_ = std::make_shared<Exhibits>(project.character, speed_);
    }

    void steer(const Input& /*input*/, float /*seconds*/) override {
        actor().set("speed", speed_);
        set_foot_locking(actor().instance, false);
    }

    [[nodiscard]] float spacing() const { return std::max(0.68f * actor().height(), 0.9f * Scene::subject().width); }
    [[nodiscard]] glm::vec3 offset_of(Kind kind) const {
        return left_axis * (spacing() * static_cast<float>(kind - skin));
    }

    [[nodiscard]] Subject subject() const override {
        const Subject one = Scene::subject();
        return {one.centre + offset_of(keyframes) + 0.12f * one.height * up_axis, 1.25f * one.height,
                0.9f * spacing() * static_cast<float>(kind_count)};
    }

    [[nodiscard]] std::string cost(Kind kind) const {
        const Clip* clip = leading_clip(actor().instance);
        return size_text(exhibits_->clip_bytes(kind, clip != nullptr ? clip->size_in_bytes() : 0)) + " a clip";
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        const Exhibits& shown = *exhibits_;
        const float progress = shown.cycle.progress(actor().instance, time());
        const auto place = [&](Kind kind) {
            return Placement{actor().position() + offset_of(kind), actor().placement().heading};
        };
        const auto add_figure = [&](Kind kind, const std::shared_ptr<const Model>& model) -> Figure& {
            return list.figures.emplace_back(Figure{.model = model, .world_from_model = to_affine(place(kind))});
        };

        const int frame = static_cast<int>(std::lrint(progress * sprite_frames)) % sprite_frames;
        list.sprites.push_back(
            {shown.flipbook, {{place(sprites).position, place(sprites).heading, glm::vec3(1.0f), frame}}});
        add_figure(rigid_parts, shown.rigid).palette =
            shown.instanced.figure(actor().instance, actor().model_pose).palette;
        add_figure(keyframes, shown.keyed).channels = loop_weights(keyframe_count, progress);
        add_figure(morph_targets, shown.morphed).channels = loop_weights(morph_count, progress);

        for (const Kind kind : {sprites, rigid_parts, keyframes, morph_targets, skin}) {
            list.labels.push_back({place(kind).position + caption_height(actor().description()) * up_axis,
                                   fmt::format("{}\n{}\n{}", titles[kind], cost(kind), shown.detail(kind))});
        }
    }

    std::shared_ptr<const Exhibits> exhibits_;
    float speed_ = 0.0f;
};

}  // namespace

std::unique_ptr<Scene> scenes::kinds(const SceneOptions& /*options*/) {
    return std::make_unique<Kinds>();
}

}  // namespace sinew
