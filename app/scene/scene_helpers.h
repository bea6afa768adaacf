#pragma once

#include <string>
#include <string_view>

#include "sinew/project.h"

// For scenes that give a character clips and a graph of their own.
namespace sinew {

/// The clip that fills `role`, and failing that the default character's of that name. Empty if there is neither.
[[nodiscard]] std::string own_or_default_clip(const Project& project, CharacterFile& edited, std::string_view role);

/// As `own_or_default_clip` and `add_default_clip`, but they throw Error, saying why, if there is no such clip.
[[nodiscard]] std::string needed_clip(const Project& project, CharacterFile& edited, std::string_view role);
[[nodiscard]] std::string needed_default_clip(const Project& project, CharacterFile& edited, std::string_view name);

/// Adds the mirror image of `clip`, which starts on the other foot, and gives its name. Not for a pack.
[[nodiscard]] std::string add_mirrored_clip(CharacterFile& edited, const std::string& clip);

/// Throws Error if there is none.
[[nodiscard]] const Clip& clip_named(const Description& description, std::string_view name);

/// A node that plays the clip at its natural rate, which is above 1 for a gait stored in slow motion.
[[nodiscard]] NodeSpec natural_node(const Description& description, const std::string& clip);

/// Does nothing if the graph has one of that name.
void add_parameter(GraphSpec& graph, ParameterSpec parameter);

/// How far above the floor a caption clears the figure's head.
[[nodiscard]] float caption_height(const Description& description);

}  // namespace sinew
