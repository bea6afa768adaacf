#pragma once

#include <vector>

#include "app/scene/controllers/steering.h"
#include "app/scene/controls.h"

namespace sinew {

/// Steering as on a vehicle: W walks along the facing, Shift runs, and A and D turn. So does a gamepad's left stick,
/// with its right trigger to run. It sets the parameter `speed`, and the heading.
class Walker {
public:
    GaitSpeeds speeds;

    void steer(Actor& actor, const Input& input, float seconds);

    [[nodiscard]] static std::vector<KeyHint> keys();

private:
    Turner turner_;
};

}  // namespace sinew
