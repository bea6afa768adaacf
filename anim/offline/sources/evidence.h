#pragma once

#include <cmath>

/// The weights of all the evidence that set-up goes by, in log odds: a hypothesis scores the sum of what speaks for it,
/// and the lead of the best over the next is its confidence. Each is multiplied by a measure from 0 or -1 to 1.
namespace sinew::evidence {

/// The lead at which set-up acts. It is `Decision::sure`.
constexpr float sure = 1.0f;

[[nodiscard]] inline float confidence(float lead) noexcept {
    return 1.0f / (1.0f + std::exp(-lead));
}

/// That a file is the character.
namespace model {
constexpr float is_rigged = 6.0f;
constexpr float is_skinned = 2.0f;
constexpr float has_full_rig = 4.0f;  ///< Against a hat on one joint.
constexpr float has_no_clips = 2.0f;  ///< The others are then there to give it some.
constexpr float is_clip_file = -2.0f;
constexpr float is_named_first = 3.0f;
constexpr float is_export = -3.0f;  ///< Of Sinew's.
constexpr float each_clip = 0.05f;
constexpr float tenfold_vertices = 0.1f;
constexpr float each_subfolder = -0.7f;  ///< Such as a backup's.
}  // namespace model

/// That a pair of limbs are legs.
namespace legs {
constexpr float prior = -1.5f;
constexpr float named_leg = 2.0f;
constexpr float named_arm = -3.0f;  ///< Not held against a quadruped's second pair.
constexpr float named_other = -3.0f;
constexpr float on_floor = 1.5f;
constexpr float lies_flat = -2.0f;
constexpr float has_knee = 1.0f;
constexpr float has_fingers = -1.0f;
constexpr float is_long = 0.5f;
constexpr float mirrors_body = 1.0f;
constexpr float stands_in_clips = 2.0f;
constexpr float steps_in_clips = 2.0f;
constexpr float is_unpaired = -2.0f;
constexpr float under_humanoid = -3.5f;  ///< A further pair there is more likely a skirt.
}  // namespace legs

/// That a pose and an up axis show the body. The best pair of legs adds its own score.
namespace stance {
constexpr float against_stated_up = -4.0f;
constexpr float against_usual_up = -1.0f;     ///< BVH states none.
constexpr float pose_lies_otherwise = -1.5f;  ///< Than the clips.
constexpr float is_bind_pose = 0.2f;
constexpr float is_clip_frame = -1.0f;
constexpr float is_mid_action = -0.6f;
constexpr float is_humanoid = 2.0f;
constexpr float each_further_pair = 1.2f;
}  // namespace stance

/// That the body faces one way, and not the opposite.
namespace facing {
constexpr float named_walk_goes = 5.0f;
constexpr float other_gait_goes = 1.5f;
constexpr float head_is_ahead = 3.0f;
constexpr float legs_named_front = 3.0f;
constexpr float feet_point = 2.0f;
constexpr float named_toes_point = 1.5f;
constexpr float named_sides = 1.6f;
constexpr float is_mirrored_across = 1.5f;  ///< For a figure with no legs to show its axis.
constexpr float knees_bend = 0.6f;
constexpr float root_is_behind = 0.8f;
constexpr float is_plus_z = 0.45f;  ///< Too little to be sure by.
}  // namespace facing

/// That a biped is built like a person, so that a person's clips suit it.
namespace humanoid {
constexpr float prior = -3.0f;
constexpr float has_arms = 2.0f;
constexpr float arms_named = 1.5f;
constexpr float has_wings = -6.0f;
constexpr float has_head = 1.0f;
constexpr float is_upright = 2.5f;
constexpr float legs_zigzag = -4.0f;
constexpr float legs_sprawl = -3.0f;
constexpr float arms_are_long = -2.0f;
}  // namespace humanoid

/// That a clip plays a role. Its motion adds less than these, so it decides among clips that they rank alike.
namespace role {
constexpr float named_in_model_file = 10.0f;  ///< So that adding a library replaces nothing.
constexpr float named_plainly = 10.0f;
constexpr float named_gait = 4.0f;
constexpr float named_idle = 6.0f;
constexpr float named_nearly = 2.0f;  ///< "Jog" for a run, or "Stand" for an idle.
constexpr float each_strange_word = -0.6f;
constexpr float is_numbered = -1.0f;
constexpr float least = -3.0f;  ///< What a nameless clip's motion must score.
}  // namespace role

}  // namespace sinew::evidence
