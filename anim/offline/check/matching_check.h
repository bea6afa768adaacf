#pragma once

#include <string>
#include <vector>

#include "sinew/description.h"
#include "sinew/problem.h"

namespace sinew {

/// How well the other takes follow the path of one that is left out.
struct LeftOutTake {
    float path_error = 0.0f;  ///< Mean metres from where the take was at the same time.
    float worst_path_error = 0.0f;
    // The planted foot's mean speed, in metres a second.
    float slide = 0.0f;
    float unlocked_slide = 0.0f;
    float own_slide = 0.0f;  ///< The take's, with no foot locking.
};

/// The base layer must have a matching node that plays `clip`, and some other take than it and its mirror image.
[[nodiscard]] LeftOutTake leave_out_take(const Description& description, const Clip& clip);

/// What the takes of the base layer's matching node lack, and how well they stand in for one another.
void check_matching(const Description& description, std::vector<Problem>& problems);

}  // namespace sinew
