#pragma once

#include <optional>
#include <string_view>

#include "sinew/instance.h"

namespace sinew {

struct Clip;

/// Lands one of a clip's locators on a place in the world, by warping the root motion on the way in. Characters that
/// register on one place meet there. Only the locator's heading and its position along the ground count.
///
/// The correction is spread over the clip's travel, so none is made while the character stands still. A clip that
/// does not travel is corrected over time, and relies on foot locking.
class Registration {
public:
    /// The locator is on the target from `arrival` seconds into the clip: by default, from its end.
    /// Throws Error for an unknown clip or locator.
    Registration(Character character, std::string_view clip, std::string_view locator,
                 std::optional<float> arrival = {});

    /// Where the clip must start to need no warping. Steer roughly there, then play it.
    [[nodiscard]] Placement ideal_start(const Placement& target) const noexcept;

    /// Call as the clip starts, at rate 1, with the duration of the transition into it.
    void begin(const Placement& target, float transition_seconds = 0.0f) noexcept;
    void cancel() noexcept { is_active_ = false; }

    /// Call between each `update` and `evaluate`, with the update's step. Does nothing once it has arrived.
    void warp(Instance& instance, float seconds) noexcept;

    [[nodiscard]] bool is_active() const noexcept { return is_active_; }

private:
    [[nodiscard]] float travel_until(float time) const noexcept;
    [[nodiscard]] float progress_at(float time) const noexcept;

    Character character_;
    const Clip* clip_ = nullptr;
    Placement clip_from_locator_;
    float arrival_ = 0.0f;
    float travel_ = 0.0f;  ///< 0 if the clip stays where it is.

    Placement goal_;
    float transition_seconds_ = 0.0f;
    float time_ = 0.0f;
    bool is_active_ = false;
};

}  // namespace sinew
