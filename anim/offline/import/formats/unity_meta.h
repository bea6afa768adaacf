#pragma once

#include "import/source_rig.h"

namespace sinew {

/// Gives the rig's clips the parts that a Unity .meta file beside it cuts them into, if there is one.
void read_unity_meta(SourceRig& rig);

}  // namespace sinew
