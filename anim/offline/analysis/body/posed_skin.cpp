#include "analysis/body/posed_skin.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

/// The nearest rotation made of quarter turns about the axes.
glm::quat squared_up(const glm::quat& rotation) {
    const auto nearest_axis = [](const glm::vec3& direction, const glm::vec3& taken) {
        const glm::vec3 size = glm::abs(direction) - 2.0f * glm::abs(taken);
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        glm::vec3 result(0.0f);
        result[axis] = direction[axis] < 0.0f ? -1.0f : 1.0f;
        return result;
    };
    const glm::vec3 x = nearest_axis(rotation * left_axis, glm::vec3(0.0f));
    return rotation_from_axes(x, nearest_axis(rotation * up_axis, x));
}

}  // namespace

std::vector<PosedVertex> posed_vertices(const Model& model, std::span<const Affine> model_pose) {
    std::vector<Affine> palette;
    palette.reserve(model.skin.size());
    for (const SkinSlot& slot : model.skin) palette.push_back(model_pose[slot.joint] * slot.joint_from_bind);
    std::vector<PosedVertex> points;
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            PosedVertex point{glm::vec3(0.0f), model.skin[vertex.slots[0]].joint};
            for (std::size_t i = 0; i < 4 && vertex.weights[i] > 0.0f; ++i) {
                point.position += vertex.weights[i] * transform_point(palette[vertex.slots[i]], vertex.position);
            }
            points.push_back(point);
        }
    }
    return points;
}

std::optional<std::vector<Transform>> bind_pose(const Skeleton& skeleton, const Model& model) {
    const std::vector<std::vector<int>> meshes = slots_by_mesh(model);
    if (meshes.empty() || meshes.front().size() < 4) return std::nullopt;

    // Each mesh has a bind space of its own. The largest is placed by its topmost joint, and the others by a joint
    // that they share with it.
    std::vector<Affine> model_pose = to_model_space(skeleton, skeleton.rest);
    std::vector<bool> is_bound(skeleton.joint_count());
    for (const std::vector<int>& slots : meshes) {
        const bool is_first = &slots == &meshes.front();
        const SkinSlot* anchor = nullptr;
        for (const int index : slots) {
            const SkinSlot& slot = model.skin[index];
            if ((is_first || is_bound[slot.joint]) && (!anchor || slot.joint < anchor->joint)) anchor = &slot;
        }
        if (!anchor) continue;
        Transform model_from_bind = decompose(model_pose[anchor->joint] * anchor->joint_from_bind);
        if (is_first) model_from_bind.rotation = squared_up(model_from_bind.rotation);
        for (const int index : slots) {
            const SkinSlot& slot = model.skin[index];
            if (!is_bound[slot.joint])
                model_pose[slot.joint] = to_affine(model_from_bind) * inverse(slot.joint_from_bind);
            is_bound[slot.joint] = true;
        }
    }

    std::vector<Transform> pose = skeleton.rest;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const Affine parent = parent_matrix(skeleton, model_pose, joint);
        if (is_bound[joint]) pose[joint] = local_like(pose[joint], parent, model_pose[joint]);
        model_pose[joint] = parent * to_affine(pose[joint]);
        if (!std::isfinite(glm::length(model_pose[joint].translation()))) return std::nullopt;
    }
    return pose;
}

std::vector<std::vector<int>> slots_by_mesh(const Model& model) {
    std::vector<std::vector<int>> lists;
    for (const Mesh& mesh : model.meshes) {
        std::vector<bool> used(model.skin.size());
        std::vector<int>& slots = lists.emplace_back();
        for (const Vertex& vertex : mesh.vertices) {
            for (std::size_t i = 0; i < 4 && vertex.weights[i] > 0.0f; ++i) {
                if (!used[vertex.slots[i]]) slots.push_back(vertex.slots[i]);
                used[vertex.slots[i]] = true;
            }
        }
    }
    std::stable_sort(lists.begin(), lists.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
    return lists;
}

}  // namespace sinew
