#include <algorithm>
#include <atomic>
#include <cmath>

#include "graph/character_data.h"
#include "sinew/maths.h"

namespace sinew {

Workspace::Workspace(const Character& character) : data_(std::make_unique<WorkspaceData>()) {
    // Each workspace counts its evaluations from a base of its own.
    static std::atomic<std::uint64_t> workspaces = 0;
    data_->stamp = ++workspaces << 40;
    fit(character);
}

Workspace::Workspace(Workspace&& other) noexcept = default;
Workspace& Workspace::operator=(Workspace&& other) noexcept = default;
Workspace::~Workspace() = default;

void Workspace::fit(const Character& character) {
    data_->fit(character.data());
}

void WorkspaceData::fit(const CharacterData& source) {
    const auto grow = [](auto& items, int count) {
        items.resize(std::max(items.size(), static_cast<std::size_t>(count)));
    };
    grow(matrices, source.shape.groups() * matrix_rows_per_group);
    grow(model_pose, 1 + source.shape.joints);
    grow(local_pose, source.shape.joints);
    grow(palette, static_cast<int>(source.palette_lines));
    batch.fit(source.shape);
    grow(blended, (1 + max_batch_size) * source.graph.max_steps);
    grow(stack, source.graph.max_steps);
    grow(free_below, source.graph.max_steps);
    grow(poses, static_cast<int>(rows_needed(source)));
}

Affine Workspace::model_from_joint(JointId joint) const noexcept {
    const auto index = static_cast<std::size_t>(joint);
    return index < data_->model_pose.size() - 1 ? data_->model_pose[index + 1] : Affine{};
}

std::span<const Affine> Workspace::model_pose(const Instance& instance) const noexcept {
    if (InstanceAccess::stamp(instance) != data_->stamp) return {};
    return std::span(data_->model_pose).subspan(1, instance.character().joint_count());
}

std::span<const Transform> Workspace::local_pose(const Instance& instance) noexcept {
    const std::span<const Affine> pose = model_pose(instance);
    const Skeleton& skeleton = instance.character().description().skeleton;
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
        const int parent = skeleton.parents[joint];
        const Affine local = parent == no_joint ? pose[joint] : inverse(pose[parent]) * pose[joint];
        // Under a parent that has shrunk to nothing, any local transform gives the same model pose.
        data_->local_pose[joint] = std::isfinite(determinant(local)) ? decompose(local) : skeleton.rest[joint];
    }
    return std::span(data_->local_pose).first(pose.size());
}

}  // namespace sinew
