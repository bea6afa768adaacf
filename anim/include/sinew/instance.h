#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sinew/allocator.h"
#include "sinew/character.h"
#include "sinew/graph_spec.h"

namespace sinew {

class Ground;
class Instance;
struct WorkspaceData;

struct Event {
    EventId id{};
    float offset = 0.0f;  ///< Seconds into the update at which it fell.
    float weight = 1.0f;  ///< How much of the pose its clip had.
    ClipId clip{};        ///< For a footstep of blended gaits, the heaviest.
    LayerId layer{};
    float duration = 0.0f;  ///< Of its window, in its clip's seconds; 0 for an instant.
    float value = 0.0f;
};

struct PlayOptions {
    LayerId layer{};
    std::optional<MaskId> mask;  ///< By default the layer's own, which for the base layer is the whole body.
    float fade = 0.2f;  ///< Seconds to fade in. A clip that plays once fades out over as long, ending as it does.
    float rate = 1.0f;  ///< Negative plays backwards.
    std::optional<float> start;  ///< Seconds into the clip. By default its start, or its end if it plays backwards.
    float weight = 1.0f;
    std::optional<bool> loop;  ///< By default, as the clip is marked.
    bool hold = false;         ///< A clip that plays once keeps its last pose until it is stopped, as for a death.
    std::optional<BlendSpace> space;  ///< By default the layer's own.
};

/// Where a layer has got to.
struct LayerStatus {
    std::optional<StateId> state;  ///< None if the layer is no state machine.
    float progress = 0.0f;         ///< Of that state: 1 at its end, and counting on through a loop's cycles.
    std::optional<StateId> from;   ///< The state being left, while a transition is under way.
    float transition = 1.0f;       ///< That transition's progress, from 0 to 1, before its curve.
    std::optional<ClipId> clip;    ///< What `play` started, until it ends or is stopped.
    float clip_time = 0.0f;
};

struct PlayingClip {
    ClipId clip{};
    LayerId layer{};
    /// For the graph's: within its layer, before the layer's own weight and mask, so that the base layer's sum to 1.
    /// For one that `play` started: how far it covers the layer.
    float weight = 0.0f;
    float time = 0.0f;  ///< Seconds into the clip; of its heaviest use, if it has several.
    bool is_from_play = false;
};

enum class RestoreResult { restored, damaged, other_release, other_character };

/// Lets the host into an evaluation. Both poses are by `JointId`, and last only for the call.
class PoseHook {
public:
    virtual ~PoseHook() = default;
    /// After blending and before IK. Each joint is in its parent's space.
    virtual void edit_local_pose(const Instance& /*instance*/, std::span<Transform> /*pose*/) noexcept {}
    /// After IK and the other modifiers.
    virtual void read_model_pose(const Instance& /*instance*/, std::span<const Affine> /*pose*/) noexcept {}
};

/// Scratch memory for evaluating. Keep one per thread; it serves any number of instances.
class Workspace {
public:
    explicit Workspace(const Character& character);
    Workspace(Workspace&& other) noexcept;
    Workspace& operator=(Workspace&& other) noexcept;
    ~Workspace();

    /// Grows to serve `character` too. Evaluating does this by itself if need be, which allocates in that frame.
    void fit(const Character& character);

    // The pose as last evaluated, after IK, by `JointId`. Each is empty unless `instance` was the last to be evaluated
    // here, and has been evaluated nowhere else since. They last until the next evaluation here.
    [[nodiscard]] std::span<const Affine> model_pose(const Instance& instance) const noexcept;
    /// Worked out from the model pose on each call.
    [[nodiscard]] std::span<const Transform> local_pose(const Instance& instance) noexcept;

    /// A joint of whichever instance was evaluated here last, after IK.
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

    // These give false, and change nothing, for an unknown id or a number that is not finite.

    /// Plays any clip over a layer's graph and under the layers above it, in place of the clip last played there. The
    /// graph runs on beneath. A difference clip is added. As far as the mask covers the hips, it gives the root motion.
    bool play(ClipId clip, const PlayOptions& options = {}) noexcept;
    /// Moves the clip that `play` started, with no events or root motion. Also false if there is none.
    bool seek(LayerId layer, float seconds) noexcept;
    /// Fades that clip out. It fires no more events. Also false if there is none.
    bool stop(LayerId layer, float fade = 0.2f) noexcept;
    /// Enters a state, whatever the transitions say. They may lead out of it again at the next update.
    bool go_to(LayerId layer, StateId state, float fade = 0.25f) noexcept;
    /// Holds a morph weight or any other channel at `value`. With none, it is animated again.
    bool set_channel(ChannelId channel, std::optional<float> value) noexcept;
    /// Gives `joint`, and all below it, a weight from 0 to 1 in this instance's copy of a mask.
    bool set_mask_weight(MaskId mask, JointId joint, float weight) noexcept;

    /// Seeks the clock that keeps characters in step. It starts at 0, and `update` advances it.
    void set_global_time(double seconds) noexcept;

    /// Advances clocks and transitions, gathers events, and moves the placement by the root motion.
    /// Does no joint maths. A negative step plays clips backwards and leaves transitions where they are.
    void update(double seconds) noexcept;

    /// Samples, blends, applies IK and fills the palette. Skipping it on any frame leaves the graph's later poses as
    /// they would be. With no `ground`, the floor is level with the placement.
    void evaluate(Workspace& workspace, const Ground* ground = nullptr, PoseHook* hook = nullptr) noexcept;

    /// In world space. The host may correct it between `update` and `evaluate`.
    [[nodiscard]] const Placement& placement() const noexcept;
    void set_placement(const Placement& placement) noexcept;

    /// The last update's step, in the frame that the character had before it.
    [[nodiscard]] const Placement& root_motion() const noexcept;

    /// The last update's events, in order. There is room for 24, and more by the number of events in the clips.
    [[nodiscard]] std::span<const Event> events() const noexcept;
    /// The event, if a playing clip is now inside its window; of several, the heaviest. Its `offset` is the seconds
    /// since the window opened. A clip that is stopped or interrupted closes its windows at once.
    [[nodiscard]] std::optional<Event> open_window(EventId event) const noexcept;

    /// The base layer's state, or an empty name if that layer is no state machine.
    [[nodiscard]] std::string_view state() const noexcept;

    [[nodiscard]] LayerStatus status(LayerId layer) const noexcept;
    /// Fills `room` with an entry for each clip and layer, and gives the part that it used. What does not fit is left
    /// out.
    [[nodiscard]] std::span<PlayingClip> playing_clips(std::span<PlayingClip> room) const noexcept;
    /// In model space, from the heaviest playing clip that has this locator.
    [[nodiscard]] std::optional<Transform> locator(LocatorId locator) const noexcept;

    /// Model-space skinning matrices, one for each of `Model::skin`'s slots, as last evaluated.
    [[nodiscard]] std::span<const Affine> palette() const noexcept;

    /// Morph weights, foot contacts and curves by `ChannelId`, as last evaluated.
    [[nodiscard]] std::span<const float> channels() const noexcept;

    /// The same for every instance of a character.
    [[nodiscard]] std::size_t saved_size() const noexcept;
    /// Writes the whole state to the start of `bytes`. False if they are fewer than `saved_size`.
    [[nodiscard]] bool save(std::span<std::byte> bytes) const noexcept;
    /// Goes on exactly as the saved instance would. The bytes must come from this release, and from a character with
    /// the same joints, clips, graph and modifiers, such as the same pack loaded again. If not, nothing changes.
    [[nodiscard]] RestoreResult restore(std::span<const std::byte> bytes) noexcept;

    [[nodiscard]] const Character& character() const noexcept { return character_; }

    /// Bytes held by this instance, palette included.
    [[nodiscard]] std::size_t size_in_bytes() const noexcept;

private:
    friend struct InstanceAccess;

    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };

    Character character_;
    HostVector<Line> block_;
    std::uint64_t stamp_ = 0;  ///< Of its last evaluation, if that left a model pose in a workspace.
};

/// Updates and evaluates each instance. Threads may run disjoint spans, each with its own workspace.
void advance(std::span<Instance> instances, double seconds, Workspace& workspace, const Ground* ground = nullptr,
             PoseHook* hook = nullptr) noexcept;

}  // namespace sinew
