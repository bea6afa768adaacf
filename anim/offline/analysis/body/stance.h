#pragma once

#include <vector>

#include "analysis/body/bone_tree.h"
#include "analysis/body/rig.h"

namespace sinew {

/// A local pose, and the body that was found in it.
struct Stance {
    std::vector<Transform> pose;
    BoneTree tree;
    BodyMap body;
};

/// The rest pose, the bind pose or a clip's frame: whichever shows a body best. Rest poses may lie on their backs,
/// be all zeros or be the frame that the artist last looked at.
[[nodiscard]] Stance best_stance(const RigSource& source, const SkinInfluence& influence);

/// Makes a humanoid's rest pose stand, if `stance` has it mid-action or with its legs spread.
void stand_up(const RigSource& source, const Stance& stance, AnalysedRig& rig);

}  // namespace sinew
