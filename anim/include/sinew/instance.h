#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sinew/character.h"

namespace sinew {

class Ground;
struct WorkspaceData;

struct Event {
    EventId id{};
    float offset = 0.0f;  ///< Seconds into the update at which it fell.
    float weight = 1.0f;  ///< How much of the pose its clip had.
};

/// Scratch memory for evaluating. Keep one per thread; it serves any number of instances.
class Workspace {
public:
    explicit Workspace(const Character& character);
    Workspace(Workspace&& other) noexcept;
    Workspace& operator=(Workspace&& other) noexcept;
    ~Workspace();

    /// Grows to serve `character` too.
    void fit(const Character& character);

    /// A joint of the instance evaluated here last, after IK.
    [[nodiscard]] Affine model_from_joint(JointId joint) const noexcept;

    /// Opaque to other programs.
    [[nodiscard]] WorkspaceData& data() const noexcept { return *data_; }

private:
    std::unique_ptr<WorkspaceData> data_;
};

/// One playing character: clocks, weights, parameters and palette. A copy goes on exactly as the original would.
/// Only construction, copying and `rebind` allocate. One thread at a time may use an instance.
class Instance {
public:
    explicit Instance(Character character);

    /// Moves to a rebuilt character, keeping the parameters, states and clocks whose names it still has.
    void rebind(const Character& character);

    /// A flag or trigger is on above 0.5. A trigger lasts for one update, or until the transition that wants it
    /// reaches its exit time. Values that are not finite are ignored.
    void set(ParameterId parameter, float value) noexcept;
    [[nodiscard]] float get(ParameterId parameter) const noexcept;

    /// Seeks the clock that keeps characters in step. It starts at 0, and `update` advances it.
    void set_global_time(double seconds) noexcept;

    /// Advances clocks and transitions, gathers events, and moves the placement by the root motion.
    /// Does no joint maths. A negative step plays clips backwards and leaves transitions where they are.
    void update(double seconds) noexcept;

    /// Samples, blends, applies IK and fills the palette. It may be skipped on any frame.
    /// With no `ground`, the floor is level with the placement. Does nothing if `workspace` does not fit.
    void evaluate(Workspace& workspace, const Ground* ground = nullptr) noexcept;

    /// In world space. The host may correct it between `update` and `evaluate`.
    [[nodiscard]] const Placement& placement() const noexcept;
    void set_placement(const Placement& placement) noexcept;

    /// The last update's step, in the frame that the character had before it.
    [[nodiscard]] const Placement& root_motion() const noexcept;

    /// The last update's events, in order. There is room for 24, and four more for each event in the graph's clips.
    [[nodiscard]] std::span<const Event> events() const noexcept;

    /// The base layer's state, or an empty name if that layer is no state machine.
    [[nodiscard]] std::string_view state() const noexcept;

    /// In model space, from the heaviest playing clip that has this locator.
    [[nodiscard]] std::optional<Transform> locator(LocatorId locator) const noexcept;

    /// Model-space skinning matrices, one for each of `Model::skin`'s slots, as last evaluated.
    [[nodiscard]] std::span<const Affine> palette() const noexcept;

    /// Morph weights, foot contacts and curves by `ChannelId`, as last evaluated.
    [[nodiscard]] std::span<const float> channels() const noexcept;

    [[nodiscard]] const Character& character() const noexcept { return character_; }

    /// Bytes held by this instance, palette included.
    [[nodiscard]] std::size_t size_in_bytes() const noexcept;

private:
    friend struct InstanceAccess;

    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    Character character_;
    std::vector<Line> block_;
};

/// Updates and evaluates each instance. Threads may run disjoint spans, each with its own workspace.
void advance(std::span<Instance> instances, double seconds, Workspace& workspace,
             const Ground* ground = nullptr) noexcept;

}  // namespace sinew
