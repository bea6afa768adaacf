#pragma once

#include "build/assemble/assembly.h"
#include "data/raw_clip.h"

// A project opened from a pack has no sources, so only its roles, graph and post settings can change.
namespace sinew {

/// Whether the name ends in `.sinew`, in any letter case.
[[nodiscard]] bool is_pack(const std::filesystem::path& path);

[[nodiscard]] Project open_packed_project(const std::filesystem::path& path);
[[nodiscard]] Project rebuild_packed_project(const Project& project, Assembly assembly);

/// Samples a clip that is in memory, at 60 a second.
[[nodiscard]] RawClip decode_clip(const CharacterParts& parts, int clip);

}  // namespace sinew
