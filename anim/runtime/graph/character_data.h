#pragma once

#include <optional>
#include <vector>

#include "sinew/description.h"
#include "graph/graph.h"
#include "graph/instance_access.h"
#include "pose/batch.h"
#include "modifiers/modifier_list.h"

namespace sinew {

/// What a `Character` points at. Its members refer to each other, so it never moves.
struct CharacterData {
    explicit CharacterData(Description source);
    CharacterData(const CharacterData&) = delete;
    CharacterData& operator=(const CharacterData&) = delete;

    Description description;
    PoseShape shape;
    std::vector<Row> rest_pose;
    std::vector<Row> neutral_pose;  ///< The difference that changes nothing.
    SkinnedJoints skinned_joints;
    std::vector<std::string> locator_names;

    StateLayout layout;
    Graph graph;
    std::optional<PostStage> post;
    Slot<std::byte> post_state;
    Slot<Row> channels;
    Slot<Affine> palette;
    std::size_t palette_rows = 0;  ///< What it takes up, in whole cache lines.
    std::vector<Row> first_state;  ///< A new instance's block.
};

struct WorkspaceData {
    std::unique_ptr<Row[]> poses;  ///< Left uninitialised, so that a large graph touches only what it uses.
    std::size_t pose_rows = 0;
    std::vector<Row> matrices;
    std::vector<Affine> model_pose;  ///< After one identity, which roots hang from.
    std::vector<Row> palette;        ///< On its way to be streamed.
    BatchScratch batch;
    std::vector<BlendSource> stack;
    std::vector<Row*> free_below;  ///< For each stack entry, the first pose that was free when it was pushed.

    [[nodiscard]] bool fits(const CharacterData& character) const noexcept {
        return pose_rows >= rows_needed(character) && stack.size() >= std::size_t(character.graph.max_steps) &&
               model_pose.size() > std::size_t(character.shape.joints) && palette.size() >= character.palette_rows &&
               batch.poses.size() >= std::size_t{lanes} * character.shape.rows();
    }

    /// A pose for each step at worst, one for the result, and one of scratch.
    [[nodiscard]] static std::size_t rows_needed(const CharacterData& character) noexcept {
        return static_cast<std::size_t>(character.graph.max_steps + 2) * character.shape.rows();
    }
};

/// Inspecting changes nothing, but shares its code with the update, which takes a mutable block.
[[nodiscard]] inline State state_of(const Instance& instance) noexcept {
    return State(const_cast<std::byte*>(InstanceAccess::block(instance)));
}

}  // namespace sinew
