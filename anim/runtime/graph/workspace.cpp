#include <algorithm>

#include "graph/character_data.h"

namespace sinew {

Workspace::Workspace(const Character& character) : data_(std::make_unique<WorkspaceData>()) {
    fit(character);
}

Workspace::Workspace(Workspace&& other) noexcept = default;
Workspace& Workspace::operator=(Workspace&& other) noexcept = default;
Workspace::~Workspace() = default;

void Workspace::fit(const Character& character) {
    const CharacterData& source = character.data();
    const auto grow = [](auto& items, int count) {
        items.resize(std::max(items.size(), static_cast<std::size_t>(count)));
    };
    grow(data_->matrices, source.shape.groups() * matrix_rows_per_group);
    grow(data_->model_pose, 1 + source.shape.joints);
    grow(data_->palette, static_cast<int>(source.palette_rows));
    data_->batch.fit(source.shape);
    grow(data_->stack, source.graph.max_steps);
    grow(data_->free_below, source.graph.max_steps);
    if (const std::size_t rows = WorkspaceData::rows_needed(source); rows > data_->pose_rows) {
        data_->poses = std::make_unique_for_overwrite<Row[]>(rows);
        data_->pose_rows = rows;
    }
}

Affine Workspace::model_from_joint(JointId joint) const noexcept {
    const std::span<const Affine> pose = model_pose_of(*this);
    const auto index = static_cast<std::size_t>(joint);
    return index < pose.size() ? pose[index] : Affine{};
}

std::span<Affine> model_pose_of(const Workspace& workspace) noexcept {
    return std::span(workspace.data().model_pose).subspan(1);
}

}  // namespace sinew
