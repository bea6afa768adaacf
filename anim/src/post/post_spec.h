#pragma once

#include "data/spec.h"

namespace sinew {

/// What is done to the blended pose before it is skinned.
struct PostSpec {
    bool lock_feet = true;
    Origin origin;

    bool operator==(const PostSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("lock_feet", &PostSpec::lock_feet, "Holds a planted foot where it landed.");
    }
};

}  // namespace sinew
