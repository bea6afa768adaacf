#include "import/read_source.h"

#include <fmt/core.h>

#include "sinew/limits.h"
#include "import/formats/formats.h"
#include "import/mesh_tools.h"
#include "import/repair.h"
#include "import/source_bytes.h"
#include "import/text.h"
#include "anim/platform/helper_process.h"
#include "anim/platform/files.h"
#include "sinew/error.h"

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
    finish_meshes(rig);
    repair(rig);
    change_basis(rig, space, overrides);
    return rig;
}

}  // namespace

SourceRig read_source(const fs::path& path, const SpaceOverrides& space, const std::atomic<bool>* cancel) {
    std::string bytes = read_file(path, limits::model_file_bytes);
    // Sound files take about a twentieth of a second for each mebibyte.
    const ChildLimits allowance{.seconds = 10.0 + static_cast<double>(bytes.size()) / limits::mebibyte,
                                .cancel = cancel};
    const ChildResult result =
        run_in_child([&] { return to_bytes(read_here(path, std::move(bytes), space)); }, allowance);

    std::string cause;
    switch (result.end) {
        using End = ChildResult::End;
        case End::returned: return source_rig_from(result.output);
        case End::threw: cause = result.output; break;
        case End::crashed: cause = fmt::format("the importer crashed on it ({})", result.output); break;
        case End::timed_out:
            cause = fmt::format("the importer had not read it after {:.0f} s", allowance.seconds);
            break;
        case End::out_of_memory: cause = "reading it took too much memory"; break;
        case End::cancelled: cause = "reading it was cancelled"; break;
    }
    throw Error(path.string() + ": " + cause);
}

}  // namespace sinew
