#pragma once

#include <span>
#include <vector>

#include "modifiers/foot.h"

namespace sinew {

/// A body's spine and neck, for modifiers that bend them.
struct Trunk {
    struct Segment {
        int joint;
        JointSet carried;  ///< As far as the next segment.
    };

    Trunk(const Skeleton& skeleton, const BodyMap& body, const Subtrees& subtrees, std::span<const Foot> feet,
          std::span<const int> also_core);

    std::vector<bool> is_core;  ///< By joint.
    JointSet whole_body;
    JointSet base;                  ///< What no segment carries.
    std::vector<Segment> segments;  ///< The spine's, then the neck's and the head. Each hangs from the one before.
    int spine_count = 0;
};

}  // namespace sinew
