#include <filesystem>
#include <span>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"

namespace sinew {

FileSpace read_other_format(std::string bytes, SourceRig& rig) {
    SceneReader reader(std::move(bytes), std::filesystem::path(rig.file).extension().string(), rig);
    const aiScene& scene = reader.read();
    const NodeTree tree(scene, false, rig);
    for (int node = 0; node < std::ssize(rig.nodes); ++node) tree.take_rest(node, rig);
    convert_meshes(scene, tree, {}, rig);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        rig.clips.push_back(convert_clip(*animation, tree, rig));
    }
    return {.unit = std::nullopt};
}

}  // namespace sinew
