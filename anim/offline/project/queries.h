#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "sinew/project.h"

namespace sinew {

struct ClipFacts;
struct FullWeights;

/// Whether the name ends in `.sinew`, in any letter case.
[[nodiscard]] bool is_pack(const std::filesystem::path& path);

/// Throws Error, naming each file and cause, if a file or a clip was left out: what is written must not lack it.
void require_whole(const Project& project);

/// The files and folders whose change calls for `reload` with `sources_changed`. `project.path` is not one.
[[nodiscard]] std::vector<std::filesystem::path> source_files(const Project& project);

/// The vertices that have more than four weights in the file, with their meshes numbered as the character's are.
[[nodiscard]] std::vector<FullWeights> shown_full_weights(const Project& project);

// In these, `clip` is an index into the character's clips.

/// -1 if there is no clip of that name.
[[nodiscard]] int clip_index(const Project& project, std::string_view name) noexcept;
/// The clip's samples as it plays, at full precision. They are worked out on each call.
[[nodiscard]] RawClip raw_clip(const Project& project, int clip);
/// Frames a second: its file's, or else that of its samples. For a pack, 30.
[[nodiscard]] float frame_rate(const Project& project, int clip) noexcept;
/// Null for a pack.
[[nodiscard]] const ClipFacts* clip_facts(const Project& project, int clip) noexcept;
/// The index in `project.analysis->clips` of the clip that it was made from; -1 for a pack.
[[nodiscard]] int source_clip(const Project& project, int clip) noexcept;

}  // namespace sinew
