#pragma once

#include "import/source_rig.h"
#include "import/space.h"

namespace sinew {

/// The space that a file says it is in.
struct FileSpace {
    glm::vec3 up = up_axis;
    std::optional<float> unit = 1.0f;  ///< Metres; none if the format does not say.
    bool left_handed = false;
};

/// Brings a rig into metres, right-handed and +Y up. Joints keep their own axes: only the roots are turned.
/// A scale that merely converts units, as on the armatures that Blender exports, is multiplied out too.
void change_basis(SourceRig& rig, const FileSpace& declared, const SpaceOverrides& overrides);

}  // namespace sinew
