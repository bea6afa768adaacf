#pragma once

#include <vector>

#include "analysis/body/rig.h"

namespace sinew {

/// Points that move when anything visible does, and the joint of each.
struct Probes {
    std::vector<glm::vec3> points;
    std::vector<int> joints;
    glm::vec3 place{0.0f};  ///< The travel that was taken off.
};

[[nodiscard]] Probes probe(const AnalysedRig& rig, const RawClip& clip, int frame);

/// Root mean square.
[[nodiscard]] float distance(const Probes& a, const Probes& b);

}  // namespace sinew
