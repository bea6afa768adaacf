#pragma once

#include <memory>
#include <string>

#include <assimp/scene.h>

#include "import/source_rig.h"

namespace Assimp {
class Importer;
}

namespace sinew {

/// Runs Assimp on bytes that stand in for `rig.file`, and notes in `rig` the other files that it opens.
class SceneReader {
public:
    /// `extension`, such as ".fbx", tells Assimp the format.
    SceneReader(std::string bytes, const std::string& extension, SourceRig& rig);
    SceneReader(const SceneReader&) = delete;
    SceneReader& operator=(const SceneReader&) = delete;
    ~SceneReader();

    /// The scene lasts until the next call. Throws Error with Assimp's reason.
    [[nodiscard]] const aiScene& read(int keyframe = 0);

private:
    std::string bytes_;
    std::string name_;
    std::unique_ptr<Assimp::Importer> importer_;
};

[[nodiscard]] inline glm::vec3 to_glm(const aiVector3D& v) noexcept {
    return {v.x, v.y, v.z};
}
[[nodiscard]] inline glm::quat to_glm(const aiQuaternion& q) noexcept {
    return {q.w, q.x, q.y, q.z};
}
[[nodiscard]] inline Affine to_affine(const aiMatrix4x4& m) noexcept {
    return {{glm::vec4(m.a1, m.a2, m.a3, m.a4), glm::vec4(m.b1, m.b2, m.b3, m.b4), glm::vec4(m.c1, m.c2, m.c3, m.c4)}};
}

/// Always valid UTF-8.
[[nodiscard]] std::string to_string(const aiString& text);

}  // namespace sinew
