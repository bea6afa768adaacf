#pragma once

#include "graph/state_block.h"
#include "pose/pose.h"
#include "sinew/description.h"

namespace sinew {

/// Poses closer together than this many seconds show only rounding, and not velocity.
constexpr double shortest_pose_gap = 1e-4;

/// The poses that one state machine's frozen and inertial transitions start from, before IK. Only a machine that has
/// such transitions, or a matching node, pays for one. The `Journal` alone changes it.
class History {
public:
    History(StateLayout& layout, const std::string& id, const Description& description);

    void forget(State state) const noexcept;
    void cancel(State state) const noexcept { state[notes_].stage = Stage::off; }

    void freeze(State state) const noexcept;
    void inertialize(State state, double now, float duration, Curve curve) const noexcept;

    [[nodiscard]] const Row* frozen_pose(State state) const noexcept { return pose(state, held); }

    // In both, `scratch` holds one pose.
    /// Adds what is left of an inertialization to `output`.
    void add_inertia(State state, double now, Row* output, Row* scratch) const noexcept;
    /// Does that too, having measured what the inertialization still needs, and keeps the result.
    void record(State state, double now, Row* output, Row* scratch) const noexcept;

    Slot<double> inertial_until;  ///< The update's own note of the age at which the inertialization ends.

private:
    /// `held` is the frozen pose, or an inertialization's first target; the two never overlap.
    enum PoseIndex : int { held = 2, offset, velocity, pose_count };
    enum class Stage : std::uint8_t { off, needs_offset, needs_target_velocity, decaying };

    struct Notes {
        double newest_time;
        double start;
        double end;
        float gap;  ///< Seconds between the two recorded poses.
        Curve curve;
        Stage stage;
        std::uint8_t recorded;
        std::uint8_t newest;
        Padding<5> padding{};
    };

    [[nodiscard]] Row* pose(State state, int index) const noexcept { return state.at(poses_) + index * shape_.rows(); }
    void measure_offset(State state, double now, const Row* target, Row* scratch) const noexcept;

    PoseShape shape_;
    std::vector<int> contacts_;  ///< Channels.
    Slot<Notes> notes_;
    Slot<Row> poses_;
};

}  // namespace sinew
