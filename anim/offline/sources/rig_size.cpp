#include "sources/rig_size.h"

#include <limits>

#include "sinew/maths.h"

namespace sinew {

float size_of(const Skeleton& skeleton, const Model& model) {
    glm::vec3 least(std::numeric_limits<float>::max());
    glm::vec3 most = -least;
    const auto include = [&](const glm::vec3& point) {
        least = glm::min(least, point);
        most = glm::max(most, point);
    };
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) include(vertex.position);
    }
    if (model.meshes.empty()) {
        for (const Affine& joint : to_model_space(skeleton, skeleton.rest)) include(joint.translation());
    }
    const float diagonal = glm::distance(least, most);
    return std::isnormal(diagonal) ? diagonal : 1.0f;
}

}  // namespace sinew
