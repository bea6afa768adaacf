#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sinew/skeleton.h"
#include "sinew/clip.h"
#include "sinew/graph_spec.h"
#include "sinew/post_spec.h"
#include "sinew/character.h"

namespace sinew {

/// What a character is made from, and what a pack stores. Copies share the model and the clips' samples,
/// so changing the graph and making the character again is quick enough to follow a slider.
struct Description {
    Skeleton skeleton;
    std::shared_ptr<const Model> model = std::make_shared<Model>();
    BodyMap body;
    std::vector<Clip> clips;  ///< With samples for `skeleton`'s joints and channels.
    GraphSpec graph;
    PostSpec post;
};

/// Compiles the specs. Throws SpecError for a mistake in them.
[[nodiscard]] Character make_character(Description description);

[[nodiscard]] const Description& parts_of(const Character& character) noexcept;

}  // namespace sinew
