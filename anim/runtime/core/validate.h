#pragma once

#include "sinew/description.h"

namespace sinew {

/// Checks every index, size and time outside the specs, so that frames need check none. Throws Error with the cause.
void validate(const Description& description);

}  // namespace sinew
