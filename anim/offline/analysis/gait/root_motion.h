#pragma once

#include <span>
#include <vector>

#include "analysis/gait/trajectory.h"

namespace sinew {

/// The topmost joints that go where the body goes in this clip: a root joint or the hips, and any feet and controls
/// that are animated beside them. Travel taken out there leaves every other track as it is in an in-place clip.
[[nodiscard]] std::vector<int> find_carriers(const AnalysedRig& rig, const RawClip& clip,
                                             const glm::vec3& axes = {1.0f, 0.0f, 1.0f});

/// How far the skin goes over the ground from the first frame to the last.
[[nodiscard]] glm::vec3 drift_of(const AnalysedRig& rig, const RawClip& clip);

/// Moves a local pose in the file's space by `change`, which is in the staged space.
void move_body(const AnalysedRig& rig, std::span<const int> carriers, const Placement& change,
               std::span<Transform> pose);

/// Lowers each frame by how far the clip has climbed, and gives those heights. They follow the root joint if that
/// rises, and else the lower foot; `is_steady` puts them on a straight line.
[[nodiscard]] std::vector<float> take_out_rise(const AnalysedRig& rig, RawClip& clip, bool is_steady);

/// Where a character must stand at each frame of a gait, if it is to go in a straight line with its hips over it.
[[nodiscard]] std::vector<Placement> steady_path(const AnalysedRig& rig, const Trajectory& trajectory, float heading);

/// Likewise for a one-shot, following its root joint or else its hips, turns included.
/// Unless `always`, a clip that goes nowhere gets a path that stays put. What is quicker than `sway_seconds` is left in
/// the pose.
[[nodiscard]] std::vector<Placement> full_path(const AnalysedRig& rig, const RawClip& clip,
                                               const Trajectory& trajectory, bool always, float sway_seconds);

/// Makes a path that goes nearly straight ahead do so exactly, and leaves its sway to the pose.
void straighten(std::vector<Placement>& path) noexcept;

/// The way a gait's character faces, given the way it travels: 0 unless the clip was made facing elsewhere.
/// A captured take that could go either of two ways from the body goes as its role does.
[[nodiscard]] float gait_heading(const Trajectory& trajectory, float travel_heading, bool is_in_place, bool is_cut,
                                 const glm::vec3& role_velocity) noexcept;

}  // namespace sinew
