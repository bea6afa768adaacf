#pragma once

#include <algorithm>
#include <limits>

#include "sinew/instance.h"
#include "sinew/maths.h"

namespace sinew::test {

/// Takes both from idle through walk to run, and gives the most that their places or palettes ever differ by.
inline float play_difference(const Character& a, const Character& b) {
    std::array instances{Instance(a), Instance(b)};
    if (instances[0].palette().size() != instances[1].palette().size()) return std::numeric_limits<float>::infinity();
    Workspace workspace(a);
    workspace.fit(b);
    float most = 0.0f;
    const auto note = [&most](float gap) {
        most = std::max(most, std::isnan(gap) ? std::numeric_limits<float>::infinity() : gap);
    };
    for (const float speed : {0.0f, 1.2f, 2.4f, 4.0f}) {
        for (Instance& instance : instances) instance.set(instance.character().parameter("speed"), speed);
        for (int frame = 0; frame < 30; ++frame) {
            advance(instances, 1.0 / 30.0, workspace);
            note(glm::distance(instances[0].placement().position, instances[1].placement().position));
            for (std::size_t slot = 0; slot < instances[0].palette().size(); ++slot) {
                for (int row = 0; row < 3; ++row) {
                    note(glm::distance(instances[0].palette()[slot].rows[row], instances[1].palette()[slot].rows[row]));
                }
            }
        }
    }
    return most;
}

}  // namespace sinew::test
