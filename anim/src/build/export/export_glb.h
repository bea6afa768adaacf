#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/raw_clip.h"
#include "sinew/model.h"

namespace sinew {

struct Project;

struct NamedClip {
    std::string name;
    RawClip raw;
};

/// The bytes of a .glb file with one skin, which holds every joint. Throws Error if it would pass 4 GiB.
[[nodiscard]] std::string to_glb(const Skeleton& skeleton, const Model& model, std::span<const NamedClip> clips);

/// The rig and all its clips as authored, in the space of its files; those of other skeletons, and those borrowed
/// from the default character, are retargeted. A pack has only its clips as they play, so it gives those.
[[nodiscard]] std::string to_glb(const Project& project);

}  // namespace sinew
