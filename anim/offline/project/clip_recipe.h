#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "sinew/character_file.h"
#include "sinew/model.h"

namespace sinew {

/// All that one clip depends on in a document. While it stays equal, the clip need not be made again.
struct ClipRecipe {
    int source = -1;                     ///< Into the analysis's clips.
    std::vector<ClipSpec> steps;         ///< Those of the clips it comes from, then its own.
    std::vector<ClipRecipe> references;  ///< For each additive step that names another clip.

    bool operator==(const ClipRecipe&) const = default;
};

/// One for each of the character's clips: the analysis's own, then the document's new ones. `analysis` must hold the
/// clips that the document borrows. Throws SpecError for an unknown name, a repeated one or a cycle.
[[nodiscard]] std::vector<ClipRecipe> clip_recipes(const Analysis& analysis, const CharacterFile& document);

/// Adds a channel for each of the document's curves.
[[nodiscard]] Skeleton with_curves(Skeleton skeleton, const CharacterFile& document);

/// `skeleton` is the analysis's, with the curves. Threads may call this together. Throws SpecError.
[[nodiscard]] PreparedClip make_clip(const Analysis& analysis, const Skeleton& skeleton, const ClipRecipe& recipe);

/// The clip that `spec` starts from.
[[nodiscard]] inline const std::string& starting_clip(const ClipSpec& spec) noexcept {
    return spec.from.empty() ? spec.name : spec.from;
}

}  // namespace sinew
