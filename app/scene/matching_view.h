#pragma once

#include "sinew/matching.h"

namespace sinew {

struct Actor;
struct DrawList;

/// Of the base layer's matching node, if there is one.
[[nodiscard]] std::optional<MatchingView> matching_of(const Actor& actor, int candidates = 0);

/// Draws the wished course in blue and the playing take's in orange, while a matching node plays.
void draw_courses(const Actor& actor, DrawList& list);

}  // namespace sinew
