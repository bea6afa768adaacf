#include "app/scene/controllers/croucher.h"
#include "app/scene/controllers/jumper.h"
#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"

namespace sinew {
namespace {

/// The character with its own graph, on an open floor. It backs up, jumps and crouches if its graph can.
class Locomotion final : public SceneOf<Locomotion> {
    void set_up(const Project& project) override {
        spawn(0, project.character);
        walker_.speeds = project.character.description().gait_speeds();
        jumper_.fit(project.character.description());
        croucher_.fit(project.character.description());
    }

    void steer(const Input& input, float seconds) override {
        walker_.steer(actor(), input, seconds);
        croucher_.steer(actor(), input);
        jumper_.steer(actor(), Jumper::is_asked(input), seconds);
    }

    void animate(double seconds) override {
        update(actor(), seconds);
        jumper_.keep_momentum(actor(), static_cast<float>(seconds));
        evaluate(actor());
    }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        std::vector<KeyHint> keys = Walker::keys();
        if (has("targeted")) keys.push_back({"S", "back"});
        if (has("jump")) keys.push_back({"J", "jump"});
        if (has("crouch")) keys.push_back({"C", "crouch"});
        return keys;
    }

    [[nodiscard]] bool has(std::string_view parameter) const {
        return actor().character.find_parameter(parameter).has_value();
    }

    Walker walker_;
    Jumper jumper_;
    Croucher croucher_;
};

}  // namespace

std::unique_ptr<Scene> scenes::locomotion(const SceneOptions& /*options*/) {
    return std::make_unique<Locomotion>();
}

}  // namespace sinew
