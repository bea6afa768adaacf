#pragma once

#include <span>
#include <vector>

#include "modifiers/foot_ground.h"
#include "modifiers/foot_lock.h"
#include "sinew/modifier.h"

namespace sinew {

constexpr int max_feet = 8;

struct FootState {
    FootLock lock;
    FootGround ground;
    float distance = 0.0f;  ///< What the last evaluation did.
    float angle = 0.0f;
};

/// What an instance holds for all its feet together.
struct StanceState {
    BodyTracker tracker;
    float pelvis = 0.0f;  ///< How far the body is raised.
    float pelvis_speed = 0.0f;
    float pitch = 0.0f;  ///< Of a quadruped on a slope.
    float pitch_speed = 0.0f;
    float standing_time = 0.0f;  ///< With every foot down.
    bool locks = true;
    bool is_airborne = false;
};

/// Plants feet: holds them, fits them to the ground, and lowers the body so that they reach.
/// Its state is a `StanceState`, then a `FootState` for each foot.
class Feet final : public Modifier {
public:
    /// `rest` is in model space. Refers to `subtrees`. Throws SpecError.
    Feet(const PostSpec& post, const BodyMap& body, const Subtrees& subtrees, std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "feet"; }
    [[nodiscard]] std::size_t state_size() const noexcept override {
        return sizeof(StanceState) + feet_.size() * sizeof(FootState);
    }
    void start(std::byte* state) const noexcept override;
    [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground) const noexcept override;
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    [[nodiscard]] std::span<const Foot> feet() const noexcept { return feet_; }

private:
    class Pass;

    const Subtrees& subtrees_;
    FeetSpec settings_;
    bool locks_;
    std::vector<Foot> feet_;
    float leg_length_ = 0.0f;
    bool has_contacts_ = false;
};

}  // namespace sinew
