#pragma once

#include <optional>
#include <vector>

#include "analysis/gait/trajectory.h"

namespace sinew {

/// By leg, then by sample: whether the foot is planted.
using Contacts = std::vector<std::vector<bool>>;

struct Gait {
    glm::vec3 velocity{0.0f};  ///< Of the body over the ground, as the planted feet have it.
    bool is_in_place = true;
    float floor = 0.0f;             ///< The height at which the feet are planted.
    std::vector<float> foot_downs;  ///< As in `Clip`.
    Contacts contacts;
};

/// Whether some point of the sole is under `ceiling` and keeps pace with the floor.
[[nodiscard]] bool is_planted(const Trajectory& trajectory, int leg, int sample, float ceiling,
                              const glm::vec3& ground_velocity, float max_speed) noexcept;

/// The gait in a trajectory of one or more whole strides, if that is what it holds. Where one `is_expected`, a limp or
/// a shuffle will do.
[[nodiscard]] std::optional<Gait> find_gait(const AnalysedRig& rig, const Trajectory& trajectory, bool is_expected);

/// For any other clip: feet that are on the floor, at height `floor`, and at rest.
[[nodiscard]] Contacts resting_contacts(const AnalysedRig& rig, const Trajectory& trajectory, float floor);

/// Fills the clip's contact channels, ramping over a twentieth of a second at each end of a contact.
void write_contacts(const AnalysedRig& rig, const Trajectory& trajectory, const Contacts& contacts, bool loops,
                    RawClip& clip);

/// The shares of the time that one foot is down, and that none is.
[[nodiscard]] float duty_factor(const Contacts& contacts) noexcept;
[[nodiscard]] float flight_share(const Contacts& contacts) noexcept;

}  // namespace sinew
