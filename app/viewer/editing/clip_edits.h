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

/// Adds a clip that starts as `clip`, named after it with `suffix`. `taken` has the names in use.
ClipSpec& add_copy(CharacterFile& document, const std::string& clip, const std::string& suffix,
                   std::vector<std::string> taken);

/// Renames a clip wherever the document names it. One of the sources' becomes a copy, and is itself left out.
void rename_clip(CharacterFile& document, const std::string& clip, const std::string& name, bool is_of_sources);

/// Whether a role or the graph names it.
[[nodiscard]] bool is_used(const CharacterFile& document, const std::string& clip);

}  // namespace sinew::viewer
