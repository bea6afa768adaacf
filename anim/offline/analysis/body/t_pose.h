#pragma once

#include <span>
#include <vector>

#include "sinew/clip.h"
#include "sinew/skeleton.h"

// These work on model-space poses of a humanoid that faces +Z.
namespace sinew {

/// Levels the hips and shoulders and stands the trunk up, for a rig whose rest pose is a frame of some action.
void square_trunk(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose);

/// Points the legs straight down. The feet keep their tilt.
void straighten_legs(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose);

/// Points the arms and fingers straight out, palms down and elbows back.
void spread_arms(const Skeleton& skeleton, const BodyMap& body, std::span<Affine> model_pose);

/// Points the feet ahead and gives them the tilt that they have in `clips` while they are down. `upright`
/// turns the clips' up onto +Y.
void flatten_feet(const Skeleton& skeleton, const BodyMap& body, std::span<const RawClip* const> clips,
                  const glm::quat& upright, std::span<Affine> model_pose);

}  // namespace sinew
