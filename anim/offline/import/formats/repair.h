#pragma once

#include "import/source_rig.h"

namespace sinew {

/// Past this a coordinate is damage, and its square would overflow.
constexpr float largest_coordinate = 1e15f;

[[nodiscard]] bool is_sane(float value) noexcept;
[[nodiscard]] bool is_sane(const glm::vec3& value) noexcept;
[[nodiscard]] bool is_sane(const glm::quat& value) noexcept;

/// `stated`, or with a warning 30 if that is no rate.
[[nodiscard]] double usable_frame_rate(double stated, const std::string& clip, SourceRig& rig);

/// Mends and reports what is wrong with rest transforms and keys, and cuts constant tracks down to one key.
/// Afterwards every track has a key, in time order and finite.
void repair(SourceRig& rig);

}  // namespace sinew
