#pragma once

#include <vector>

#include "analysis/analysis.h"
#include "sinew/project.h"

namespace sinew {

/// In the order in which they were made.
[[nodiscard]] std::vector<Decision> decisions_of(const Analysis& analysis);

/// `project.authored` for another of the characters in its sources, without what was said of this one's joints and
/// clips.
[[nodiscard]] CharacterFile with_model(const Project& project, const std::string& model);

}  // namespace sinew
