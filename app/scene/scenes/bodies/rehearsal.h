#pragma once

#include <string_view>

#include "app/scene/controls.h"
#include "app/scene/rng.h"
#include "app/scene/scenes/bodies/acts.h"

namespace sinew {

struct Actor;

/// The slider `start` picks a numbered start, and the button `again` moves on to the next.
[[nodiscard]] std::vector<Control> start_controls();

/// Counts the runs of a scene that plays one action over and over from seeded starts.
class Rehearsal {
public:
    /// Whether a new run begins now: at first, when `start` changes, or when `moves_on`.
    bool begins(float start, bool moves_on) noexcept;

    /// For the run that has begun.
    [[nodiscard]] Rng rng() const noexcept { return {static_cast<std::uint64_t>(start_ + run_)}; }

private:
    int start_ = -1;
    int run_ = 0;
};

/// Metres along the ground from the actor's locator to `place`; negative if no playing clip has that locator.
[[nodiscard]] float locator_gap(const Actor& actor, std::string_view locator, const glm::vec3& place);

[[nodiscard]] Readout gap_readout(float gap);

}  // namespace sinew
