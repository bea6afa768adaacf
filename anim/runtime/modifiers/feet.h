#pragma once

#include <span>
#include <vector>

#include "modifiers/foot_ground.h"
#include "modifiers/trunk.h"
#include "sinew/post_spec.h"

namespace sinew {

/// How a planted foot is being held. All in model space, on the floor's plane.
template <class Real>
struct FootHold {
    std::array<Vector2<Real>, sole_points> last_pivots;  ///< Twisted, but without `offset`.
    Vector2<Real> offset;
    Vector2<Real> return_velocity;
    Real twist;  ///< About the ankle.
    Real return_spin;
    Real contact;        ///< The clip's, less what a step takes away.
    Real hold;           ///< 1 while it does not slide at all.
    Real step_progress;  ///< Of a small step back to its animation; 1 when there is none.
    Real step_height;
    Real speed;  ///< Of the animated foot over the ground.
    Real clearance;
    Real distance;  ///< What the last evaluation did.
    Real angle;
};

struct FootState {
    FootHold<float> lock{.step_progress = 1.0f};
    FootGround ground;
};

template <class Real>
struct BodyStance {
    Real pelvis;  ///< How far the body is raised.
    Real pelvis_speed;
    Real standing_time;  ///< With every foot down.
    Real floor;          ///< The mean height of the ground under the feet.
    Real pitch;          ///< Of a quadruped on a slope.
};

/// What an instance holds for all its feet together. A `FootState` for each comes after it.
struct StanceState {
    BodyTracker tracker;
    BodyStance<float> stance{};
    float pitch_speed = 0.0f;
    bool locks = true;
    bool is_airborne = false;
    Padding<2> padding{};

    [[nodiscard]] FootState* feet() noexcept { return reinterpret_cast<FootState*>(this + 1); }
};

template <class Real>
struct FeetInput {
    BodyStep<Real> step;
    Real speed;  ///< Leg lengths a second.
    Real gaits;
    Real takes;
    Real locks;
    Real is_first;
};

/// Plants feet: holds them, fits them to the ground, and lowers the body so that they reach.
struct Feet final : LaneModifier {
    /// Refers to all but `post`. Throws SpecError.
    Feet(const PostSpec& post, std::span<const Foot> own_feet, const Trunk& own_trunk, const Subtrees& own_subtrees);

    [[nodiscard]] std::string_view name() const noexcept override { return "feet"; }
    [[nodiscard]] std::size_t state_size() const noexcept override {
        return sizeof(StanceState) + feet.size() * sizeof(FootState);
    }
    void start(std::byte* state) const noexcept override;
    [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground) const noexcept override;
    void apply_to(const Bodies& bodies) const noexcept override;
    void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    [[nodiscard]] bool follows(const Ground* ground) const noexcept { return ground && settings.follow_ground; }

    /// Moves `goals` onto the host's ground, and sets the stance's floor and pitch. Both lists are by foot.
    void fit_to_ground(const Body& body, const FeetInput<float>& input, const FootPose<float>* animated,
                       FootGoal<float>* goals) const noexcept;

    const Subtrees& subtrees;
    FeetSpec settings;
    bool locks_at_first;
    std::span<const Foot> feet;
    const Trunk& trunk;
    float leg_length = 0.0f;
    bool has_contacts = false;
};

}  // namespace sinew
