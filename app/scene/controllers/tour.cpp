#include "app/scene/controllers/tour.h"

#include <array>

#include "sinew/maths.h"

namespace sinew {

glm::vec3 touring_velocity(const GaitSpeeds& speeds, double time) {
    struct Stretch {
        double until;
        float speed;
        float heading;
    };
    const std::array round{
        Stretch{0.8, 0.0f, 0.0f}, Stretch{2.6, speeds.run, 0.0f},       Stretch{4.6, speeds.run, pi},
        Stretch{6.4, 0.0f, pi},   Stretch{8.4, speeds.walk, 0.5f * pi}, Stretch{10.8, speeds.walk, -0.5f * pi},
        Stretch{12.0, 0.0f, 0.0f}};
    const Stretch& now = *std::ranges::lower_bound(round, std::fmod(time, round.back().until), {}, &Stretch::until);
    return now.speed * (turn_by(now.heading) * forward_axis);
}

}  // namespace sinew
