#include <filesystem>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"

namespace sinew {

FileSpace read_other_format(std::string bytes, SourceRig& rig) {
    SceneReader reader(std::move(bytes), std::filesystem::path(rig.file).extension().string(), rig);
    convert_scene(reader.read(), false, rig);
    return {.unit = std::nullopt};
}

}  // namespace sinew
