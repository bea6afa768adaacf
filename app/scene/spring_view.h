#pragma once

namespace sinew {

struct Actor;
struct DrawList;

/// Adds an actor's chains as lines, and its capsules as translucent shapes.
void draw_springs(const Actor& actor, DrawList& list);

}  // namespace sinew
