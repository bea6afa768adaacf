#pragma once

#include <map>

#include "sinew/character_file.h"

namespace sinew {

/// Gives each clip under `node` that is a key of `names` its new name.
void rename_clips(NodeSpec& node, const std::map<std::string, std::string>& names);

/// An editor shows a character file resolved, and the user changes that from `before` to `after`. This makes the same
/// changes to the `authored` file, which gains nothing that was detected but what the changes build on: editing the
/// default graph, for one, makes it the user's own. If only roles change, a written base layer plays their new clips.
[[nodiscard]] CharacterFile with_changes(const CharacterFile& authored, const CharacterFile& before,
                                         CharacterFile after);

}  // namespace sinew
