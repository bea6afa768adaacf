#pragma once

#include <string>

namespace sinew {

/// Assimp 5 drops a blend shape that has no normals, and Maya writes none. This gives each such shape in an FBX
/// file's bytes, binary or ASCII, normals that change nothing. Bytes that it cannot follow are left as they are.
void supply_shape_normals(std::string& bytes);

}  // namespace sinew
