#pragma once

#include <span>
#include <string>

#include "sinew/description.h"

namespace sinew {

struct Project;

/// Factors on a humanoid's own proportions.
struct Physique {
    const char* name;
    float legs = 1.0f;
    float arms = 1.0f;
    float trunk = 1.0f;
    float head = 1.0f;
    float girth = 1.0f;
};

/// The project's humanoid rebuilt as a rig with other proportions, with the project's `clips` retargeted onto it as
/// they would be from another file. It has no graph. The project must not be a pack.
[[nodiscard]] Description with_physique(const Project& project, const Physique& physique,
                                        std::span<const std::string> clips);

}  // namespace sinew
