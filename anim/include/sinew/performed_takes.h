#pragma once

#include "sinew/description.h"

// For trying motion matching with no capture, and comparing it with loops; link sinew::build.
namespace sinew {

/// For a character that has no capture: it runs `count` random courses of `seconds` each under its own graph, and gains
/// what it did as takes, with a default graph that matches over them. Throws Error if it cannot walk.
[[nodiscard]] Description with_performed_takes(const Character& character, int count, float seconds);

/// With the default graph, made from its loops alone.
[[nodiscard]] Description without_matching(Description description);

}  // namespace sinew
