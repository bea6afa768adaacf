#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/gait/shape_clip.h"

namespace sinew {

/// What a analysed clip is prepared from.
struct ClipSource {
    std::shared_ptr<const RawClip> raw;  ///< On the sources' skeleton, in the file's space.
    RoleHints hints;
    Posture posture;
    std::string borrowed_name;                       ///< The lender's name for it.
    std::shared_ptr<const RawClip> all_keys;         ///< As `raw`, if its source clip has them.
    std::shared_ptr<const Measurement> measurement;  ///< Of `raw`.
};

/// The clips of `sources` that are on `skeleton`, which is null for the sources' own.
[[nodiscard]] std::vector<const RawClip*> clips_on(const Sources& sources, const Skeleton* skeleton);

/// The index of what was borrowed under the lender's name for it, or -1.
[[nodiscard]] int find_borrowed(std::span<const AnalysedClip> clips, const std::string& name);

/// Analyses `source` and makes it the clip's.
void measure_source(const Analysis& analysis, AnalysedClip& clip, ClipSource source);

/// Appends a clip that is not the sources', with `suffix` after its name if that is taken. Gives its index.
int append_clip(Analysis& analysis, AnalysedClip clip, ClipSource source, const std::string& suffix);

/// Fills `analysis.clips` with the sources', retargeting those of other skeletons.
void gather_clips(Analysis& analysis);

}  // namespace sinew
