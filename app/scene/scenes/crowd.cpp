#include "app/scene/crowd/crowd.h"

#include <fmt/core.h>

#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "sinew/matching.h"
#include "sinew/performed_takes.h"

namespace sinew {
namespace {

constexpr int usual_size = 1000;  // Any more, all at full detail, would freeze a software rasteriser.

enum class Posing { automatic, cpu, gpu };

/// Cross-fades between loops: the cheapest graph to update, and one whose legs need no modifier to match its steps.
Character on_plain_loops(const Character& character) {
    const Character loops = find_matching_node(character.description().graph)
                                ? make_character(without_matching(character.description()))
                                : character;
    return make_variant(loops, {.without_warping = true, .without_manoeuvres = true});
}

/// The user walks one member of a crowd.
class CrowdScene final : public SceneOf<CrowdScene> {
public:
    explicit CrowdScene(int size) : size_(size) {}

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.5f, .pitch = 0.2f, .zoom = 0.3f}; }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        const auto& meshes = tally_.meshes;
        if (tally_.planned > 0) {
            return {{"Members", fmt::format("{}", size_)},
                    {"Near, on the CPU", fmt::format("{}", tally_.evaluated)},
                    {"Left to the GPU", fmt::format("{}", tally_.planned)}};
        }
        return {{"Members", fmt::format("{}", size_)},
                {"Meshes, fine to coarse", fmt::format("{}, {}, {}, {}", meshes[0], meshes[1], meshes[2], meshes[3])},
                {"Sprites", fmt::format("{}", tally_.sprites)},
                {"Out of view", fmt::format("{}", tally_.culled)},
                {"Palettes", fmt::format("{}", tally_.palettes)},
                {"Evaluated this frame", fmt::format("{}", tally_.evaluated)}};
    }

    [[nodiscard]] std::size_t size_in_bytes() const noexcept override {
        return Scene::size_in_bytes() + (crowd_ ? crowd_->size_in_bytes() : 0);
    }

private:
    void set_up(const Project& project) override {
        spawn(0, project.character);
        walker_.speeds = project.character.description().gait_speeds();
        const Character member = on_plain_loops(project.character);
        if (crowd_) {
            crowd_->rebind(member, walker_.speeds);
        } else {
            crowd_.emplace(member, walker_.speeds, size_ - 1);
        }
        add_control({.name = "detail",
                     .label = "Detail",
                     .value = 1.0f,
                     .range = {0.25f, 8.0f},
                     .unit = "x",
                     .help = "How far out each level of detail is kept."});
        add_control({.kind = Control::Kind::choice,
                     .name = "posing",
                     .label = "Posing",
                     .choices = {"automatic", "cpu", "gpu"},
                     .help = "Where far members are posed. The GPU needs OpenGL 4.3."});
        if (size_ <= usual_size) {
            add_toggle("levels", "Levels of detail", true,
                       "Simpler meshes, fewer evaluations and sprites with distance.");
        }
        add_toggle("share_poses", "Share poses", true, "Members in step use one palette.");
        add_toggle("cull", "Cull", true, "Members out of view are updated, but not evaluated or drawn.");
        add_toggle("show_levels", "Colour by level", false,
                   "From fine to coarse: red, yellow, green, blue, violet, cyan, pink.");
    }

    void add_toggle(const char* name, const char* label, bool is_on, const char* help) {
        add_control(
            {.kind = Control::Kind::toggle, .name = name, .label = label, .value = is_on ? 1.0f : 0.0f, .help = help});
    }

    void steer(const Input& input, float seconds) override { walker_.steer(actor(), input, seconds); }

    void animate(double seconds) override {
        Scene::animate(seconds);
        crowd_->update(seconds, actor().position());
    }

    void draw_scenery(DrawList& list, float aspect) const override {
        const Abilities& can = list.abilities;
        const auto posing = static_cast<Posing>(value("posing"));
        const bool on_gpu =
            can.poses_crowds && (posing == Posing::automatic ? !can.is_software : posing == Posing::gpu);
        const CrowdView view{.camera = list.camera,
                             .aspect = aspect,
                             .detail = value("detail") * (on_gpu || !can.is_software ? gpu_detail : 1.0f),
                             .culls = value("cull") > 0.5f,
                             .shares_poses = value("share_poses") > 0.5f,
                             .uses_levels = size_ > usual_size || value("levels") > 0.5f,
                             .shows_levels = value("show_levels") > 0.5f,
                             .poses_on_gpu = on_gpu};
        tally_ = crowd_->show(view, list);
        list.decals.push_back({.kind = Decal::Kind::ring,
                               .position = actor().position(),
                               .size = 0.65f * actor().height(),
                               .colour = {1.0f, 0.35f, 0.05f, 0.9f}});
    }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }

    int size_;
    Walker walker_;

    // Showing evaluates the members that are seen, which changes nothing that a later step depends on.
    mutable std::optional<Crowd> crowd_;
    mutable CrowdTally tally_;
};

}  // namespace

std::unique_ptr<Scene> scenes::crowd(const SceneOptions& options) {
    return std::make_unique<CrowdScene>(options.crowd > 0 ? options.crowd : usual_size);
}

}  // namespace sinew
