#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "sinew/character_file.h"

namespace sinew {

/// The unstructured locomotion among the sources.
struct Capture {
    std::vector<TakeSpec> takes;  ///< Empty if there is too little to match over.
    bool walks = false;
    bool runs = false;
};

/// Finds it, unless the file names its own walk or run, or has a graph that matches nothing. `resolved` gains the
/// takes' mirror images, and a loop for each gait, cut at the speed that the takes cover best.
[[nodiscard]] Capture add_detected_capture(const Analysis& measured, CharacterFile& resolved);

/// The clips of the sources, or of `cuts`, that the capture and the file's matching nodes play.
[[nodiscard]] std::vector<std::string> matched_clips(const Capture& capture, std::span<const ClipCut> cuts,
                                                     const CharacterFile& resolved);

/// Puts a matching node in place of the default graph's states for whatever the capture holds.
void match_over(const Capture& capture, GraphSpec& graph);

}  // namespace sinew
