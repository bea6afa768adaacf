#include "analysis/body/skin_influence.h"

#include <algorithm>

#include "analysis/body/posed_skin.h"

namespace sinew {
namespace {

/// A rigid leaf is a limb of a toy if it is animated. With no clips to tell, it is one if it is set off from its
/// parent.
std::vector<bool> find_holders(const Skeleton& skeleton, const Model& model, std::span<const RawClip* const> clips) {
    std::vector<bool> is_holder(skeleton.joint_count());
    const std::vector<std::vector<int>> meshes = slots_by_mesh(model);
    for (auto mesh = meshes.rbegin(); mesh != meshes.rend(); ++mesh) {
        for (const int slot : *mesh) is_holder[model.skin[slot].joint] = mesh->size() == 1;
    }
    for (const int parent : skeleton.parents) {
        if (parent != no_joint) is_holder[parent] = false;
    }

    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (!is_holder[joint]) continue;
        const auto moves = [joint](const RawClip* clip) { return is_animated(*clip, joint); };
        is_holder[joint] = clips.empty() ? skeleton.rest[joint].translation == glm::vec3(0.0f)
                                         : std::none_of(clips.begin(), clips.end(), moves);
    }
    return is_holder;
}

}  // namespace

bool is_animated(const RawClip& clip, int joint) noexcept {
    const Transform& first = clip.pose(0)[joint];
    for (int frame = 1; frame < clip.frame_count; ++frame) {
        const Transform& key = clip.pose(frame)[joint];
        if (key.translation != first.translation || key.rotation != first.rotation) return true;
    }
    return false;
}

SkinInfluence weigh_skin(const Skeleton& skeleton, const Model& model, std::span<const RawClip* const> clips) {
    std::vector<glm::dvec4> sums(model.skin.size(), glm::dvec4(0.0));
    double total = 0.0;
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            for (std::size_t i = 0; i < 4 && vertex.weights[i] > 0.0f; ++i) {
                sums[vertex.slots[i]] += glm::dvec4(vertex.position, 1.0) * static_cast<double>(vertex.weights[i]);
            }
        }
        total += static_cast<double>(mesh.vertices.size());
    }
    if (total == 0.0) return {};

    SkinInfluence influence{std::vector(skeleton.joint_count(), 0.0f),
                            std::vector(skeleton.joint_count(), glm::vec3(0.0f)), find_holders(skeleton, model, clips)};
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
        if (sums[slot].w <= 0.0) continue;
        const int joint = model.skin[slot].joint;
        const auto weight = static_cast<float>(sums[slot].w / total);
        const glm::vec3 centre = transform_point(model.skin[slot].joint_from_bind, sums[slot] / sums[slot].w);
        influence.weights[joint] += weight;
        influence.centres[joint] = glm::mix(influence.centres[joint], centre, weight / influence.weights[joint]);
    }
    return influence;
}

}  // namespace sinew
