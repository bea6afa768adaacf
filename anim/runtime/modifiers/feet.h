#pragma once

#include <span>
#include <vector>

#include "sinew/modifier.h"
#include "modifiers/foot_ground.h"
#include "modifiers/foot_lock.h"

namespace sinew {

struct ModifierFrame;

constexpr int max_feet = 8;

struct FootState {
    FootLock lock;
    FootGround ground;
    float distance = 0.0f;  ///< What the last evaluation did.
    float angle = 0.0f;
};

/// What an instance holds for all its feet together.
struct StanceState {
    Placement last_placement;
    float last_speed = 0.0f;  ///< Leg lengths a second.
    float pelvis = 0.0f;      ///< How far the body is raised.
    float pelvis_speed = 0.0f;
    float pitch = 0.0f;  ///< Of a quadruped on a slope.
    float pitch_speed = 0.0f;
    float standing_time = 0.0f;  ///< With every foot down.
    bool locks = true;
    bool has_history = false;
    bool is_airborne = false;
};

/// Plants feet: holds them, fits them to the ground, and lowers the body so that they reach.
class Feet {
public:
    /// `rest` is in model space. Throws SpecError.
    Feet(const FeetSpec& settings, const BodyMap& body, const Subtrees& subtrees, std::span<const Affine> rest);

    [[nodiscard]] std::span<const Foot> feet() const noexcept { return feet_; }
    [[nodiscard]] bool has_work(const StanceState& stance, const Ground* ground) const noexcept;
    void apply(StanceState& stance, std::span<FootState> states, const ModifierFrame& frame,
               const PoseEditor& pose) const noexcept;

private:
    class Pass;

    FeetSpec settings_;
    std::vector<Foot> feet_;
    float leg_length_ = 0.0f;
    bool has_contacts_ = false;
};

}  // namespace sinew
