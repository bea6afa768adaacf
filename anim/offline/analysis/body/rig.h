#pragma once

#include <span>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"
#include "sinew/setup_spec.h"
#include "sinew/skeleton.h"
#include "sources/sources.h"

namespace sinew {

/// The rest of a sole, beside `Leg::heel`.
struct Sole {
    glm::vec3 ball{0.0f};      ///< Where the foot rolls off the floor, in the ankle joint's space.
    int tip_joint = no_joint;  ///< The first toe, or the ankle.
    glm::vec3 tip{0.0f};       ///< In that joint's space.
};

/// A decision about the body, and what would state its runner-up.
struct RigDecision : Decision {
    BodySpec other_body;
    glm::vec3 other_up{0.0f};
};

/// A skeleton with its body found and measured. Lengths and model-space poses are staged.
struct AnalysedRig {
    Skeleton skeleton;  ///< In the file's space. Its rest pose stands, whether or not the file's did.
    BodyMap body;
    Transform staging;
    std::vector<Affine> standing;
    std::vector<Sole> soles;       ///< By leg.
    std::vector<bool> is_on_body;  ///< By joint, as are the next two. False for the scene round the character.
    std::vector<bool> is_bone;     ///< On the body, and neither a control nor a helper.
    std::vector<bool> has_skin;
    std::vector<glm::vec3> skin_ends;  ///< Where each joint's skin stops, in its own space.
    bool is_humanoid = false;          ///< Surely, so that it may borrow a person's clips.
    std::vector<RigDecision> decisions;
    bool knows_floor = false;  ///< False when no mesh shows where the soles are.
    glm::vec3 pelvis{0.0f};    ///< Midway between the thighs, when standing.
    float leg_length = 0.5f;   ///< From hip to ankle along the bones, or to the floor if the leg is rigid.

    [[nodiscard]] bool has_body() const noexcept { return !body.legs.empty(); }

    /// The staged model-space pose, for a local pose in the file's space. Reuses `model_pose`.
    void stage(std::span<const Transform> local_pose, std::vector<Affine>& model_pose) const;

    /// Midway between the thighs.
    [[nodiscard]] glm::vec3 pelvis_in(std::span<const Affine> model_pose) const noexcept;
};

struct RigSource {
    const Skeleton& skeleton;
    const Model& model;
    std::span<const RawClip* const> clips;  ///< On `skeleton`; consulted when the rest pose is not enough.
    std::span<const std::string> clip_names;
    bool unit_is_known = true;
    RigNotes notes;
};

/// Throws SpecError for a mistake in `spec`.
[[nodiscard]] AnalysedRig analyse_rig(const RigSource& source, const BodySpec& spec = {});

/// Two legs with knees, under hips: enough to be retargeted.
[[nodiscard]] bool is_biped(const BodyMap& body) noexcept;

}  // namespace sinew
