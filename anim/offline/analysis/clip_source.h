#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/gait/shape_clip.h"

namespace sinew {

struct Survey;

/// Seconds. A longer clip that ends as it began is a performer who has come back to the mark.
constexpr float longest_made_loop = 15.0f;

/// Whether the whole clip was authored as a loop.
[[nodiscard]] inline bool is_made_loop(const ClipFacts& facts) noexcept {
    return facts.loops && !facts.is_cut && facts.duration < longest_made_loop;
}

/// What an analysed clip is prepared from.
struct ClipSource {
    std::shared_ptr<const RawClip> raw;  ///< On the sources' skeleton, in the file's space.
    RoleHints hints;
    Posture posture;
    std::string borrowed_name;                       ///< The lender's name for it.
    std::shared_ptr<const RawClip> all_keys;         ///< As `raw`, if its source clip has them.
    std::shared_ptr<const Measurement> measurement;  ///< Of `raw`.
    MotionSpec motion;  ///< What it is measured with, if a character file cuts it from a take.

    std::shared_ptr<const Survey> survey;  ///< If it is a take of unstructured locomotion.

    // For a retargeted clip: its own rig, and the clip as it is on that.
    std::shared_ptr<const AnalysedRig> own_rig;
    std::shared_ptr<const RawClip> own_raw;
};

/// Finds the body of `skeleton`, which is null for the sources' own, by the clips that are on it.
[[nodiscard]] AnalysedRig analyse_rig_in(const Sources& sources, const Skeleton* skeleton, const BodySpec& spec = {});

/// The samples that a clip's `motion` refers to, and that motion on their clock. A range that leaves a take reaches the
/// keys outside it. Throws SpecError.
struct ReachedKeys {
    const RawClip& raw;
    MotionSpec motion;
    float start = 0.0f;  ///< Of the take, in `raw`.
    std::shared_ptr<const Measurement> measurement;
};
[[nodiscard]] ReachedKeys reach_keys(const Analysis& analysis, int source_index, const ClipSource& source,
                                     MotionSpec motion);

/// The index of what was borrowed under the lender's name for it, or -1.
[[nodiscard]] int find_borrowed(std::span<const AnalysedClip> clips, const std::string& name);

/// Analyses `source` and makes it the clip's.
void measure_source(const Analysis& analysis, AnalysedClip& clip, ClipSource source);

/// Appends a clip that is not the sources', with `suffix` after its name if that is taken. Gives its index.
int append_clip(Analysis& analysis, AnalysedClip clip, ClipSource source, const std::string& suffix);

/// Fills `analysis.clips` with the sources', retargeting those of other skeletons, and then the parts of long takes.
void gather_clips(Analysis& analysis);

}  // namespace sinew
