#pragma once

#include "import/source_rig.h"

namespace sinew {

/// Gives a welded mesh the tangents of its normal map, weighed by angle as MikkTSpace's are. A vertex on a line where
/// the UVs are mirrored is split in two.
void make_tangents(SourceMesh& source, const TextureMap& normal_map);

}  // namespace sinew
