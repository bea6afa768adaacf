// sinew-import: the helper process that reads model files for `SourceReader`. It alone links Assimp.

#include "import/formats/formats.h"

#include <cstdio>
#include <filesystem>
#include <string>

#include "anim/platform/helper_process.h"
#include "import/formats/mesh_tools.h"
#include "import/formats/repair.h"
#include "import/formats/unity_meta.h"
#include "import/source_bytes.h"
#include "import/text.h"
#include "sinew/error.h"
#include "sinew/files.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// Names the common ways in which a file is not what it seems.
void refuse_impostor(std::string_view bytes) {
    const std::size_t first = bytes.find_first_not_of(std::string_view(" \t\r\n\0", 5));
    if (first == std::string_view::npos) throw Error("the file is empty");
    const std::string start = lower_case(bytes.substr(first, 64));
    if (start.starts_with("version ") && start.find("git-lfs") != std::string::npos) {
        throw Error("this is a Git LFS pointer and not the file itself; run `git lfs pull`");
    }
    if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
        throw Error("this is a web page and not a model; download the raw file");
    }
}

SourceRig read_here(const fs::path& path, std::string bytes, const SpaceOverrides& overrides) {
    refuse_impostor(bytes.size() < 4096 ? to_text(bytes) : to_text(std::string_view(bytes).substr(0, 4096)) + "...");
    const std::string extension = lower_case(path.extension().string());
    SourceRig rig{.file = path.string()};
    FileSpace space;
    if (bytes.starts_with("Kaydara FBX") || extension == ".fbx") {
        space = read_fbx(bytes, rig);
    } else if (bytes.starts_with("glTF") || extension == ".gltf" || extension == ".glb") {
        space = read_gltf(bytes, rig);
    } else if (extension == ".dae") {
        space = read_collada(bytes, rig);
    } else if (extension == ".bvh") {
        space = read_bvh(bytes, rig);
    } else if (extension == ".md2") {
        space = read_md2(std::move(bytes), rig);
    } else {
        space = read_other_format(std::move(bytes), rig);
    }
    if (rig.nodes.empty()) throw Error("it holds no joints and no meshes");
    read_unity_meta(rig);
    finish_meshes(rig);
    repair(rig);
    change_basis(rig, space, overrides);
    return rig;
}

}  // namespace

}  // namespace sinew

int main(int argc, char** argv) {
    using namespace sinew;
    if (argc != 2) {
        std::fputs("sinew-import reads files for Sinew, which starts it by itself.\n", stderr);
        return 2;
    }
    serve_requests([version = std::string(argv[1])](std::string_view bytes) {
        if (version != import_protocol)
            throw Error("sinew-import is from another release; install the one that came with this program");
        const ImportRequest request = request_from(bytes);
        return to_bytes(read_here(request.path, read_file(request.path, limits::model_file_bytes), request.space));
    });
}
