#pragma once

#include <vector>

#include "sources/sources.h"

namespace sinew {

/// Whether exporters give this name to any clip at all, as they do `Take 001`.
[[nodiscard]] bool is_generic_clip_name(std::string_view name);

/// Names each clip whose `name` is empty or taken after its file, numbered if need be.
void make_names_unique(std::vector<ImportedClip>& clips);

}  // namespace sinew
