#pragma once

#include <vector>

#include "build/body/rig.h"

namespace sinew {

/// For each of the target's joints, the source joint that is the same in all but name, or `no_joint`: their files
/// give them one rest transform, under parents that are twins too.
[[nodiscard]] std::vector<int> pair_twins(const StudiedRig& source, const StudiedRig& target);

}  // namespace sinew
