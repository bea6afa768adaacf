#pragma once

#include <vector>

#include "renderer/draw_list.h"

namespace sinew {

class Ground;
struct Actor;

/// The latest places where one actor stood.
class Footprints {
public:
    /// Call after evaluating. `ground` may be null.
    void watch(const Actor& actor, const Ground* ground);

    /// Older prints are fainter.
    void draw(DrawList& list) const;

private:
    struct Stamp {
        int print = -1;  ///< The number of the print being made, or -1 while the foot is up.
        float tilt = 0.0f;
    };

    std::vector<Decal> prints_;
    std::vector<Stamp> stamps_;  ///< By leg.
    int made_ = 0;
};

}  // namespace sinew
