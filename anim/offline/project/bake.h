#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "sinew/project.h"

namespace sinew {

/// Told the share that is done and the clip in hand. Called from any thread, but one at a time.
using BakeProgress = std::function<void(float done, const std::string& clip)>;

/// In seconds. A longer clip's size is estimated from that much of it.
constexpr float longest_measured_clip = 20.0f;

/// What each clip's samples take in the project's pack, or would take in one baked at the default precision.
[[nodiscard]] std::vector<std::size_t> packed_clip_sizes(const Project& project, const BakeProgress& progress = {});

/// Writes a pack atomically, and gives its size. Throws Error if `project` is a pack already or `path` is not
/// `*.sinew`, and MachineError if the write fails.
std::size_t bake_project(const Project& project, const std::filesystem::path& path, float precision,
                         const BakeProgress& progress = {});

}  // namespace sinew
