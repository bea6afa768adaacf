#pragma once

#include "import/fbx/deformers.h"

namespace sinew::fbx {

/// Adds a clip for each take that animates anything, and a channel for each animated custom property.
/// `models` are by node.
void read_takes(const Objects& objects, std::span<const Record* const> models, std::span<const ShapeChannel> shapes,
                SourceRig& rig);

}  // namespace sinew::fbx
