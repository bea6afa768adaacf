#pragma once

#include <string>
#include <string_view>

#include "import/formats/change_basis.h"
#include "import/source_rig.h"

// Each fills `rig`, whose `file` is set, from that file's bytes, and returns the space that the file declares.
// They run Assimp unguarded, and their errors do not name the file: only the helper process calls them.
namespace sinew {

FileSpace read_fbx(std::string_view bytes, SourceRig& rig);
FileSpace read_gltf(std::string_view bytes, SourceRig& rig);
FileSpace read_collada(std::string_view bytes, SourceRig& rig);
FileSpace read_bvh(std::string_view bytes, SourceRig& rig);
FileSpace read_md2(std::string bytes, SourceRig& rig);
FileSpace read_other_format(std::string bytes, SourceRig& rig);

}  // namespace sinew
