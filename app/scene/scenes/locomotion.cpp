#include "app/scene/controllers/croucher.h"
#include "app/scene/controllers/directional.h"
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
        directional_.fit(project.character.description());
        jumper_.fit(project.character.description());
        croucher_.fit(project.character.description());
        can_back_up_ = has("targeted") && (project.character.description().role("walk_back") ||
                                           project.character.description().role("run_back"));
    }

    void steer(const Input& input, float seconds) override {
        walker_.steer(actor(), input, seconds);
        back_up(input);
        croucher_.steer(actor(), input);
        jumper_.steer(actor(), Jumper::is_asked(input), seconds);
    }

    void animate(double seconds) override {
        update(actor(), seconds);
        jumper_.keep_momentum(actor(), static_cast<float>(seconds));
        evaluate(actor());
    }

    void back_up(const Input& input) {
        const float forward = can_back_up_ ? wished_move(input).y : 0.0f;
        if (forward < 0.0f) {
            directional_.sidestep(actor(), {0.0f, forward}, wished_speed(input, walker_.speeds));
        } else if (was_backing_up_) {
            actor().set("targeted", 0.0f);
            actor().set("velocity_z", 0.0f);
        }
        was_backing_up_ = forward < 0.0f;
    }

    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        std::vector<KeyHint> keys = Walker::keys();
        if (can_back_up_) keys.push_back({"S", "back"});
        if (has("jump")) keys.push_back({"J", "jump"});
        if (has("crouch")) keys.push_back({"C", "crouch"});
        return keys;
    }

    [[nodiscard]] bool has(std::string_view parameter) const {
        return actor().character.find_parameter(parameter).has_value();
    }

    Walker walker_;
    Directional directional_;
    Jumper jumper_;
    Croucher croucher_;
    bool can_back_up_ = false;
    bool was_backing_up_ = false;
};

}  // namespace

std::unique_ptr<Scene> scenes::locomotion(const SceneOptions& /*options*/) {
    return std::make_unique<Locomotion>();
}

}  // namespace sinew
