#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "build/assemble/project.h"

namespace sinew {
namespace {

/// The character with its own graph, on an open floor.
class Locomotion final : public SceneOf<Locomotion> {
    void set_up(const Project& project) override {
        cast(0, project.character);
        walker_.speeds = gait_speeds(project);
    }

    void steer(const Input& input, float seconds) override { walker_.steer(actor(), input, seconds); }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }

    Walker walker_;
};

}  // namespace

std::unique_ptr<Scene> scenes::locomotion(const SceneOptions& /*options*/) {
    return std::make_unique<Locomotion>();
}

}  // namespace sinew
