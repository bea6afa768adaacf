#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sinew/character_file.h"
#include "analysis/analysis.h"
#include "sinew/model.h"

namespace sinew {

/// All that one clip depends on in a document. While it stays equal, the clip need not be made again.
struct ClipRecipe {
    int source = -1;                     ///< Into the stock's clips.
    std::vector<ClipSpec> steps;         ///< Those of the clips it comes from, then its own.
    std::vector<ClipRecipe> references;  ///< For each additive step that names another clip.

    bool operator==(const ClipRecipe&) const = default;
};

/// The clips that recipes start from, and the rig that they are on: an analysis's, or a pack's.
struct ClipStock {
    const Skeleton& skeleton;
    const BodyMap& body;
    const Model& model;
    std::span<const AnalysedClip> clips;
    std::function<PreparedClip(int clip, const MotionSpec& motion)> prepare;
};

/// Refers to `analysis`.
[[nodiscard]] ClipStock stock_of(const Analysis& analysis);

/// One for each of the character's clips: the stock's own, then the document's new ones. `stock` must hold the clips
/// that the document borrows. Throws SpecError for an unknown name, a repeated one or a cycle.
[[nodiscard]] std::vector<ClipRecipe> clip_recipes(const ClipStock& stock, const CharacterFile& document);

/// Adds a channel for each of the document's curves.
[[nodiscard]] Skeleton with_curves(Skeleton skeleton, const CharacterFile& document);

/// `skeleton` is the stock's, with the curves. Threads may call this together. Throws SpecError.
[[nodiscard]] PreparedClip make_clip(const ClipStock& stock, const Skeleton& skeleton, const ClipRecipe& recipe);

/// The clip that `spec` starts from.
[[nodiscard]] inline const std::string& starting_clip(const ClipSpec& spec) noexcept {
    return spec.from.empty() ? spec.name : spec.from;
}

}  // namespace sinew
