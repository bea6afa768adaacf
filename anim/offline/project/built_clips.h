#pragma once

#include <memory>
#include <vector>

#include "project/clip_recipe.h"
#include "sinew/project.h"

namespace sinew {

struct BuiltClip {
    ClipRecipe recipe;
    Clip clip;
    ClipFacts facts;
};

/// A project's clips, kept so that the next build can reuse them.
struct BuiltClips {
    Skeleton skeleton;
    std::vector<std::shared_ptr<const BuiltClip>> clips;
};

/// Makes the document's clips, sharing those of `earlier` that come out the same. `earlier` is null, or was built
/// from this analysis, before or after it borrowed. Throws SpecError, or LoadCancelled.
[[nodiscard]] std::shared_ptr<const BuiltClips> build_clips(const Analysis& analysis, const CharacterFile& document,
                                                            const BuiltClips* earlier, const OpenOptions& options);

}  // namespace sinew
