#include <span>

#include "import/assimp/convert.h"

namespace sinew {

void convert_scene(const aiScene& scene, bool skip_root, SourceRig& rig) {
    const NodeTree tree(scene, skip_root, rig);
    convert_meshes(scene, tree, Dialect::other, rig);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        rig.clips.push_back(convert_clip(*animation, tree, rig));
    }
}

}  // namespace sinew
