#pragma once

#include <optional>
#include <vector>

#include "graph/graph.h"
#include "graph/instance_access.h"
#include "graph/movement.h"
#include "modifiers/attach_points.h"
#include "modifiers/modifier_list.h"
#include "pose/batch.h"
#include "sinew/description.h"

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
    SkinnedJoints beyond_core;  ///< What is left to do once the lane modifiers have had the core.
    std::vector<std::string> locator_names;

    StateLayout layout;
    Graph graph;
    Movement movement;
    Slot<float> held_channels;  ///< What the host has set each channel to, or NaN.
    std::optional<ModifierList> modifiers;
    Slot<std::byte> modifier_state;
    std::vector<AttachPoint> attach_points;
    Slot<Row> channels;
    Slot<Affine> palette;
    std::size_t palette_lines = 0;
    std::vector<Row> first_state;   ///< A new instance's block.
    std::uint32_t fingerprint = 0;  ///< Equal for characters whose instances' blocks mean the same.
};

struct WorkspaceData {
    HostVector<Row> poses;
    HostVector<Row> matrices;
    HostVector<Affine> model_pose;  ///< After one identity, which roots hang from.
    HostVector<CacheLine> palette;  ///< On its way to be streamed, or of a batch's empty places.
    HostVector<Transform> local_pose;
    /// Names the last evaluation here, and its instance holds the same number. No two evaluations share one.
    std::uint64_t stamp = 0;
    BatchScratch batch;
    HostVector<BlendedClip> blended;  ///< For an instance on its own, then for each of a batch.
    HostVector<BlendSource> stack;
    HostVector<Row*> free_below;  ///< For each stack entry, the first pose that was free when it was pushed.

    void fit(const CharacterData& character);
    [[nodiscard]] bool fits(const CharacterData& character) const noexcept {
        return poses.size() >= rows_needed(character) && stack.size() >= std::size_t(character.graph.max_steps) &&
               model_pose.size() > std::size_t(character.shape.joints) && palette.size() >= character.palette_lines &&
               batch.poses.size() >= std::size_t{max_batch_size} * character.shape.rows();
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

[[nodiscard]] inline std::byte* modifier_state_of(const Instance& instance) noexcept {
    return state_of(instance).at(instance.character().data().modifier_state);
}

/// Runs the plans that the update has noted for frozen and inertial transitions.
void replay_journal(const CharacterData& data, State state, WorkspaceData& workspace) noexcept;

}  // namespace sinew
