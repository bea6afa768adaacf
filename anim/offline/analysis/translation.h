#pragma once

#include <memory>

#include "analysis/body/rig.h"

namespace sinew {

/// `clip` with the model's offsets on the joints that are to keep them: those that `settings` name, and limb joints
/// that a clip made on another build of the skeleton holds out of place. `is_from_model_file` says that it was not.
/// Throws SpecError for a joint that is not there.
[[nodiscard]] std::shared_ptr<const RawClip> with_model_offsets(const AnalysedRig& rig,
                                                                std::span<const JointSpec> settings,
                                                                std::shared_ptr<const RawClip> clip,
                                                                bool is_from_model_file);

}  // namespace sinew
