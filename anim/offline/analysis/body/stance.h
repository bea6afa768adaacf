#pragma once

#include <vector>

#include "analysis/body/bone_tree.h"
#include "analysis/body/rig.h"

namespace sinew {

/// A local pose in which the figure stands as it does in its clips, and the body that was found in it.
struct Stance {
    std::vector<Transform> pose;
    BoneTree tree;  ///< With +Y up.
    BodyMap body;
    glm::quat upright = no_rotation;  ///< Turns the file's up onto +Y.
    float facing = 0.0f;              ///< After that.
    bool is_humanoid = false;
    std::vector<RigDecision> decisions;
};

/// Weighs the rest pose, the bind pose and clips' frames, each with every up axis and every set of legs. A rest pose
/// may lie on its back, be all zeros or be the frame that the artist last looked at. What `spec` or the file states
/// replaces what was found. Throws SpecError.
[[nodiscard]] Stance best_stance(const RigSource& source, const BodySpec& spec);

/// The turn, in the file's space, that puts `source`'s clips on the floor that `rig` stands on, if they take steps on
/// another; else none.
[[nodiscard]] glm::quat turn_to_walk(const RigSource& source, const AnalysedRig& rig);

/// Makes a humanoid's rest pose stand, if `stance` has it mid-action or with its legs spread.
void stand_up(const RigSource& source, const Stance& stance, AnalysedRig& rig);

}  // namespace sinew
