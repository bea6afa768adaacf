#pragma once

#include "bench/suite.h"

namespace sinew::bench {

/// A frame of `count` characters, driven through the public interface as a game's are. Every two to four seconds each
/// picks a new heading, and stands (one time in eight), or goes at its walk, at its run, or anywhere between.
/// With no `modifiers`, all are switched off.
[[nodiscard]] Suite::Work wanderers(const Character& character, std::size_t count, bool modifiers = true);

}  // namespace sinew::bench
