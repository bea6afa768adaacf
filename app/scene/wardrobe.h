#pragma once

#include <string>
#include <string_view>

#include "build/assemble/project_helpers.h"

// For scenes that dress a character in clips and a graph of their own.
namespace sinew {

/// As `own_or_default_clip` and `add_default_clip`, but they throw Error, saying why, if there is no such clip.
[[nodiscard]] std::string needed_clip(const Project& project, Document& edited, std::string_view role);
[[nodiscard]] std::string needed_default_clip(const Project& project, Document& edited, std::string_view name);

/// Throws Error if there is none.
[[nodiscard]] const Clip& clip_named(const Project& project, std::string_view name);

/// Does nothing if the graph has one of that name.
void add_parameter(GraphSpec& graph, ParameterSpec parameter);

/// `count` places in a row along X, centred on the origin and far enough apart for the project's figure.
/// Place 0 is on the left for a camera that looks at their fronts.
[[nodiscard]] Placement place_in_row(const Project& project, int place, int count);

/// How far above the floor a caption clears the figure's head.
[[nodiscard]] float caption_height(const Project& project);

}  // namespace sinew
