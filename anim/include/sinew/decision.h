#pragma once

#include <string>

namespace sinew {

/// One thing that automatic set-up chose.
struct Decision {
    std::string name;  ///< model, up, legs, facing, body, idle, walk or run.
    std::string choice;
    float confidence = 1.0f;  ///< From 0 to 1. It is 1 for what the user or the file stated.
    std::string runner_up;    ///< Empty if nothing else fits.

    /// Set-up departs from what was authored only when it is this sure.
    static constexpr float sure = 0.73f;

    bool operator==(const Decision&) const = default;
};

}  // namespace sinew
