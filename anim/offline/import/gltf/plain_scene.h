#pragma once

#include "import/gltf/file.h"

namespace sinew::gltf {

/// The file's scene as a .glb that Assimp reads rightly. It has no animations, every accessor is dense and of the one
/// type that Assimp expects for its use, and each node is named by its number.
[[nodiscard]] std::string plain_scene(File& file);

}  // namespace sinew::gltf
