#pragma once

// Pictures of the first actor's recent past, up to a timeline's current frame.
namespace sinew {

class Scene;
class Timeline;
struct DrawList;

void draw_footprints(DrawList& list, const Timeline& timeline);

/// With a `joint` of -1, those of the hands, the feet and the head.
void draw_trails(DrawList& list, const Timeline& timeline, int joint);
void draw_onion_skins(DrawList& list, const Timeline& timeline);

/// Another result's actors, see-through.
void draw_ghost(DrawList& list, const Scene& ghost);

}  // namespace sinew
