#pragma once

#include <span>

#include "ragdoll/anatomy.h"

namespace sinew {

/// Gives each part its shape and mass: from the vertices that it carries, or else from its bone.
/// `rest` is in model space.
void add_flesh(Anatomy& anatomy, const CharacterParts& character, std::span<const Affine> rest);

}  // namespace sinew
