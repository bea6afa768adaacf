#pragma once

#include "renderer/image.h"
#include "sinew/character.h"

// Pictures of one clip, played in place. `clip` is an index into the character's clips.
namespace sinew {

class Renderer;

/// A column for each of `frames` evenly spaced times: from the front above, and from the side below.
[[nodiscard]] Image contact_sheet(Renderer& renderer, const Character& character, int clip, int frames = 8);

/// On a clear ground: a column for each frame, and a row for each of eight directions.
[[nodiscard]] Image sprite_sheet(Renderer& renderer, const Character& character, int clip, int frames = 8);

}  // namespace sinew
