#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "build/document/document.h"
#include "build/study/study.h"

namespace sinew {

/// All that one clip depends on in a document. While it stays equal, the clip need not be made again.
struct ClipRecipe {
    int source = -1;                     ///< Into the study's clips.
    std::vector<ClipSpec> steps;         ///< Those of the clips it comes from, then its own.
    std::vector<ClipRecipe> references;  ///< For each additive step that names another clip.

    bool operator==(const ClipRecipe&) const = default;
};

/// One for each of the character's clips: the library's, then the document's new ones. `study` must hold the clips
/// that the document borrows. Throws SpecError for an unknown name, a repeated one or a cycle.
[[nodiscard]] std::vector<ClipRecipe> clip_recipes(const Study& study, const Document& document);

/// The study's skeleton with a channel for each of the document's curves.
[[nodiscard]] Skeleton skeleton_with_curves(const Study& study, const Document& document);

/// Threads may call this together. Throws SpecError.
[[nodiscard]] PreparedClip make_clip(const Study& study, const Skeleton& skeleton, const ClipRecipe& recipe);

/// The name that a borrowed clip has in the default character.
[[nodiscard]] std::string lent_name(const StudiedClip& clip);

/// The index of what the study has borrowed under the default character's name for it, or -1.
[[nodiscard]] int find_borrowed(const Study& study, const std::string& name);

/// The clip that `spec` starts from.
[[nodiscard]] inline const std::string& starting_clip(const ClipSpec& spec) noexcept {
    return spec.from.empty() ? spec.name : spec.from;
}

}  // namespace sinew
