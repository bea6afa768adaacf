#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/character.h"
#include "sinew/clip.h"
#include "sinew/error.h"
#include "sinew/graph_spec.h"
#include "sinew/post_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

class Modifier;

/// A part that a clip plays, such as "walk".
struct Role {
    std::string name;
    std::string clip;

    bool operator==(const Role&) const = default;
};

struct ModifierSpec {
    std::shared_ptr<const Modifier> modifier;
    /// The modifier that it runs before: a built-in one, or one listed earlier. With none, it runs last.
    std::string before;
};

/// Metres a second. Both are 0 for a character with no gait.
struct GaitSpeeds {
    float walk = 0.0f;
    float run = 0.0f;  ///< More than the walk's, even when the walk stands in for the run.
};

/// All that a character is made from, as plain data. Only the skeleton is needed. Copies share the model and the
/// clips' samples, so changing the graph and making the character again is quick enough to follow a slider.
struct Description {
    Skeleton skeleton;
    std::shared_ptr<const Model> model = std::make_shared<Model>();
    BodyMap body;             ///< Gives foot locking, the default goals, attach points and mask, and the ragdoll.
    std::vector<Clip> clips;  ///< For `skeleton`'s joints and channels.
    GraphSpec graph;
    PostSpec post;
    std::vector<Role> roles;
    std::vector<ModifierSpec> modifiers;  ///< The host's own. A pack does not store them.

    /// Each is null if there is none.
    [[nodiscard]] const Clip* find_clip(std::string_view name) const noexcept;
    [[nodiscard]] const Clip* role(std::string_view name) const noexcept;
    /// Whether there is a clip, and it carries this body anywhere.
    [[nodiscard]] bool travels(const Clip* clip) const noexcept { return clip && clip->speed() > 0.02f * body.height; }
    /// What a controller should set the parameter `speed` to.
    [[nodiscard]] GaitSpeeds gait_speeds() const noexcept;
};

/// Checks every index and name, and compiles the graph. Throws Error, which is a SpecError for a mistake in a spec.
[[nodiscard]] Character make_character(Description description);
Result<Character> try_make_character(Description description) noexcept;

/// Adds those of `from`'s clips and roles whose names `to` lacks. If both have the same joints and channels in the same
/// order, the samples are shared. If not, they are copied to those of the same name, with no retargeting.
/// Throws Error if no joint's name is in both.
void share_clips(const Description& from, Description& to);

/// Adds the difference between `clip` and the pose of `reference` at `time`, for additive layers, and gives its name.
/// With no `reference`, the pose is `clip`'s own. Throws Error for an unknown clip or a difference clip.
std::string add_difference_clip(Description& description, std::string_view clip, std::string_view reference = {},
                                float time = 0.0f);

/// The spine and all above it, feathered along the spine. It has no parts if the body has no spine, arms or head.
/// Every character has this mask unless its graph has another of the name.
[[nodiscard]] MaskSpec upper_body_mask(const Description& description, std::string name = "upper_body");

}  // namespace sinew
