#pragma once

#include <vector>

#include "app/scene/controllers/steering.h"
#include "app/scene/controls.h"
#include "sinew/controller.h"

namespace sinew {

struct Actor;

/// Steering as on a vehicle: W walks along the facing, Shift runs, and A and D turn. So does a gamepad's left stick,
/// with its right trigger to run. S backs up, if the graph can.
class Walker {
public:
    GaitSpeeds speeds;
    Controller controller;

    void steer(Actor& actor, const Input& input, float seconds);

    [[nodiscard]] static std::vector<KeyHint> keys();
};

}  // namespace sinew
