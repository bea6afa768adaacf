#pragma once

#include <vector>

#include "sinew/modifier.h"
#include "sinew/instance.h"

namespace sinew {

/// The corrections that moved `joint` when the instance was last evaluated, in order.
[[nodiscard]] std::vector<Correction> explain_corrections(const Instance& instance, int joint);

}  // namespace sinew
