#pragma once

#include <string>

namespace sinew {

/// One thing that the post stage did to a pose.
struct Correction {
    std::string name;  ///< A goal's name, "pelvis", or a foot, as in "left foot".
    float weight = 0.0f;
    float distance = 0.0f;  ///< Metres that it moved its end joint.
    float angle = 0.0f;     ///< Radians that it turned it.
};

}  // namespace sinew
