#pragma once

#include <string>
#include <vector>

#include "sinew/spec.h"

namespace sinew {

/// Throws SpecError naming `field` unless `value` is a number from `least` to `most`.
void require_within(float value, float least, float most, const char* field, const Origin& origin);

/// Throws SpecError if a name is empty or used twice.
void require_unique(std::vector<std::string> names, const char* kind, const Origin& origin);

/// Parameters and constants stay within this of zero, so that no product of them overflows.
constexpr float largest_number = 1e6f;

}  // namespace sinew
