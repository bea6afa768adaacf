#pragma once

#include "bench/suite.h"

namespace sinew::bench {

/// A frame of `count` characters, driven through the public interface as a game's are. Every two to four seconds each
/// picks a new heading, and a new speed between its walk and its run, so that it always blends at least two clips.
/// With no `modifiers`, all are switched off.
[[nodiscard]] Suite::Work wanderers(const Character& character, std::size_t count, bool modifiers = true);

}  // namespace sinew::bench
