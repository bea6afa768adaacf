#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"

namespace sinew {

struct Project;

struct NamedClip {
    std::string name;
    RawClip raw;
    std::vector<ClipEvent> events;
};

/// The bytes of a .glb file with one skin, which holds every joint. Throws Error if it would pass 4 GiB.
/// `model_file` is noted in it, so that the export is passed over in a folder that holds that file too.
[[nodiscard]] std::string to_glb(const Skeleton& skeleton, const Model& model, std::span<const NamedClip> clips,
                                 const std::string& model_file = {});

/// The rig and all its clips, in the space of its files. A clip that the character file makes or edits is written as
/// it plays, and the others as authored. Throws Error if a source failed to load.
[[nodiscard]] std::string to_glb(const Project& project);

/// A sentence for each kind of thing in the project that glTF cannot hold.
[[nodiscard]] std::vector<std::string> left_out_of_glb(const Project& project);

}  // namespace sinew
