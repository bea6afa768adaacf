#pragma once

#include "import/formats/fbx_objects.h"
#include "import/source_rig.h"

struct aiAnimation;
struct aiScene;

namespace sinew {

// What Assimp loses from an FBX file: put back where that can be done, and otherwise reported.

/// Newer Assimps name a target "channel.shape". It goes by its channel, so that a character file opens with any.
void restore_channel_names(const FbxObjects& objects, const aiScene& scene);

/// Gives each morph the weight that it has when no clip keys it.
void restore_shape_weights(const FbxObjects& objects, SourceRig& rig);

/// On a node with pivots, Assimp takes a rotation's axis that has no curve to be 0, and not the node's own angle.
void restore_unkeyed_angles(const FbxObjects& objects, aiAnimation& take);

void warn_of_layers(const FbxObjects& objects, const SourceClip& clip, SourceRig& rig);

/// Assimp ignores tangents, which matters only where keys are far apart in both time and value.
void warn_of_sparse_curves(const SourceClip& clip, SourceRig& rig);

}  // namespace sinew
