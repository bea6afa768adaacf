#pragma once

#include "project/assembly.h"
#include "project/clip_recipe.h"

// A project opened from a pack has no sources, so what set-up decided is fixed. The rest can be edited.
namespace sinew {

/// Whether the name ends in `.sinew`, in any letter case.
[[nodiscard]] bool is_pack(const std::filesystem::path& path);

[[nodiscard]] Project open_packed_project(const std::filesystem::path& path);
[[nodiscard]] Project rebuild_packed_project(const Project& project, Assembly assembly);

/// A pack's clips, decoded for others to be made from. Refers to `built`.
struct PackedStock {
    explicit PackedStock(const BuiltClips& built);
    PackedStock(const PackedStock&) = delete;
    PackedStock& operator=(const PackedStock&) = delete;

    std::vector<AnalysedClip> clips;
    ClipStock stock;
};

}  // namespace sinew
