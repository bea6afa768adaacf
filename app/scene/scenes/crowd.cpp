#include "app/scene/crowd/crowd.h"

#include <fmt/core.h>

#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"

namespace sinew {
namespace {

constexpr int usual_size = 1000;  // Any more, all at full detail, would freeze a software rasteriser.

/// The user walks one member of a crowd.
class CrowdScene final : public SceneOf<CrowdScene> {
public:
    explicit CrowdScene(int size) : size_(size) {}

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.5f, .pitch = 0.2f, .zoom = 0.3f}; }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        const auto& meshes = tally_.meshes;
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
        const Character member = make_variant(project.character, plain_loops);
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
                     .help = "How far out each level of detail is kept. A GPU can afford 4 or more."});
        if (size_ <= usual_size) {
            add_toggle("levels", "Levels of detail", true,
                       "Simpler meshes, fewer evaluations and sprites with distance.");
        }
        add_toggle("share_poses", "Share poses", true, "Members in step use one palette.");
        add_toggle("cull", "Cull", true, "Members out of view are updated, but not evaluated or drawn.");
        add_toggle("show_levels", "Colour by level", false, "Red, yellow, green and blue meshes, then violet sprites.");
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
        const CrowdView view{.camera = list.camera,
                             .aspect = aspect,
                             .detail = value("detail"),
                             .culls = value("cull") > 0.5f,
                             .shares_poses = value("share_poses") > 0.5f,
                             .uses_levels = size_ > usual_size || value("levels") > 0.5f,
                             .shows_levels = value("show_levels") > 0.5f};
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
