#include "bench/wanderers.h"

#include <random>

#include "bench/peers.h"
#include "sinew/controller.h"
#include "sinew/maths.h"
#include "sinew/modifier.h"

namespace sinew::bench {
namespace {

class Wanderers {
public:
    Wanderers(const Character& character, std::size_t count, bool modifiers)
        : instances_(count, Instance(character)),
          minds_(count),
          workspace_(character),
          speeds_(character.description().gait_speeds()) {
        for (Instance& instance : instances_) {
            for (const char* name : {"warp", "lean", "feet", "goals", "constraints", "springs"})
                set_modifier_enabled(instance, name, modifiers);
        }
        for (int frame = 0; frame < 240; ++frame) step();
    }

    void step() {
        for (std::size_t index = 0; index < minds_.size(); ++index) {
            Mind& mind = minds_[index];
            if ((mind.seconds_left -= frame_seconds) <= 0.0f) change(mind);
            mind.controller.go(instances_[index], mind.velocity, frame_seconds);
        }
        advance(instances_, frame_seconds, workspace_);
    }

private:
    struct Mind {
        Controller controller;
        glm::vec3 velocity{0.0f};
        float seconds_left = 0.0f;
    };

    void change(Mind& mind) {
        std::uniform_real_distribution chance(0.0f, 1.0f);
        const float speed = glm::mix(speeds_.walk, speeds_.run, 0.1f + 0.8f * chance(random_));
        mind.velocity = speed * (turn_by(2.0f * pi * chance(random_)) * forward_axis);
        mind.seconds_left = 2.0f + 2.0f * chance(random_);
    }

    std::vector<Instance> instances_;
    std::vector<Mind> minds_;
    Workspace workspace_;
    GaitSpeeds speeds_;
    std::mt19937 random_{1};
};

}  // namespace

Suite::Work wanderers(const Character& character, std::size_t count, bool modifiers) {
    return [crowd = std::make_shared<Wanderers>(character, count, modifiers)] { crowd->step(); };
}

}  // namespace sinew::bench
