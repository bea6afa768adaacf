#pragma once

#include <vector>

#include "sinew/character_file.h"

namespace sinew {
struct Clip;
}  // namespace sinew

namespace sinew::viewer {

/// Events stay on the motion that they marked, or at the nearer end. Contacts are detected afresh.
void trim_clip(ClipSpec& clip, glm::vec2 old_range, glm::vec2 range);

/// The clip's foot-downs with one moved as near to `time` as it can go without passing a neighbour.
[[nodiscard]] std::vector<float> moved_foot_down(const Clip& clip, std::size_t foot_down, float time);

/// Leaves the trim, the loop and the contacts to automatic set-up again.
void clear_timing(ClipSpec& clip);

}  // namespace sinew::viewer
