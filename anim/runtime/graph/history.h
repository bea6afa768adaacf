#pragma once

#include "sinew/graph_spec.h"
#include "graph/state_block.h"
#include "pose/pose.h"

namespace sinew {

/// A state machine's last two poses as they went to the screen, before IK. Frozen and inertial transitions
/// start from them. Only a machine that has such transitions pays for one.
class History {
public:
    History(StateLayout& layout, const std::string& id, PoseShape shape);

    void forget(State state) const noexcept;

    /// Each returns false if nothing has been recorded to start from.
    bool freeze(State state) const noexcept;
    bool inertialize(State state, double now, float duration, Curve curve) const noexcept;

    [[nodiscard]] const Row* frozen_pose(State state) const noexcept { return pose(state, held); }
    [[nodiscard]] bool is_inertializing(State state, double now) const noexcept {
        return state[notes_].stage != Stage::off && now < state[notes_].end;
    }

    /// Adds what is left of an inertialization to `output`, and records the result. `scratch` holds one pose.
    void pass(State state, double now, Row* output, Row* scratch) const noexcept;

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
    };

    [[nodiscard]] Row* pose(State state, int index) const noexcept { return state.at(poses_) + index * shape_.rows(); }
    void measure_offset(State state, double now, const Row* target, Row* scratch) const noexcept;
    void decay(State state, double now, Row* output, Row* scratch) const noexcept;

    PoseShape shape_;
    Slot<Notes> notes_;
    Slot<Row> poses_;
};

}  // namespace sinew
