#pragma once

#include "import/collada/scene.h"

namespace sinew::collada {

/// Adds the clips that the document lists or, if it lists none, those that its animations make up.
void read_clips(const Document& document, const Scene& scene, SourceRig& rig);

}  // namespace sinew::collada
