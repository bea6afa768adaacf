#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "build/gait/shape_clip.h"
#include "build/study/study.h"

namespace sinew {

/// What a studied clip is prepared from.
struct ClipSource {
    std::shared_ptr<const RawClip> raw;  ///< On the library's skeleton, in the file's space.
    Casting casting;
    Posture posture;
    std::string borrowed_name;                ///< The lender's name for it.
    std::shared_ptr<const RawClip> all_keys;  ///< As `raw`, if its library clip has them.
};

/// The clips of `library` that are on `skeleton`, which is null for the library's own.
[[nodiscard]] std::vector<const RawClip*> clips_on(const Library& library, const Skeleton* skeleton);

/// The index of what was borrowed under the lender's name for it, or -1.
[[nodiscard]] int find_borrowed(std::span<const StudiedClip> clips, const std::string& name);

/// Analyses `source` and makes it the clip's.
void cast_clip(const Study& study, StudiedClip& clip, ClipSource source);

/// Appends a clip that is not the library's, with `suffix` after its name if that is taken. Gives its index.
int append_clip(Study& study, StudiedClip clip, ClipSource source, const std::string& suffix);

/// Fills `study.clips` with the library's, retargeting those of other skeletons.
void gather_clips(Study& study);

}  // namespace sinew
