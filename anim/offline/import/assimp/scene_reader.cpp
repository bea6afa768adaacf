#include "import/assimp/scene_reader.h"

#include <algorithm>
#include <filesystem>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/Importer.hpp>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

class StandInFiles : public Assimp::IOSystem {
public:
    StandInFiles(const std::string& name, const std::string& bytes, SourceRig& rig)
        : name_(name), bytes_(bytes), rig_(rig) {}

    bool Exists(const char* file) const override { return file == name_ || is_plain_file(file); }

    Assimp::IOStream* Open(const char* file, const char* mode) override {
        if (file == name_) {
            return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
        }
        if (mode[0] != 'r' || !is_plain_file(file)) return nullptr;
        rig_.dependencies.emplace_back(file);
        return disk_.Open(file, mode);
    }

    void Close(Assimp::IOStream* stream) override { disk_.Close(stream); }
    char getOsSeparator() const override { return disk_.getOsSeparator(); }

private:
    /// A pipe or a device would never finish being read.
    static bool is_plain_file(const char* file) {
        std::error_code ignored;
        return fs::is_regular_file(file, ignored);
    }

    Assimp::DefaultIOSystem disk_;
    const std::string& name_;
    const std::string& bytes_;
    SourceRig& rig_;
};

}  // namespace

SceneReader::SceneReader(std::string bytes, const std::string& extension, SourceRig& rig)
    : bytes_(std::move(bytes)),
      name_(fs::absolute(rig.file).replace_extension(extension).string()),
      importer_(std::make_unique<Assimp::Importer>()) {
    importer_->SetIOHandler(new StandInFiles(name_, bytes_, rig));
    // FBX transforms are read from the file, so Assimp's helper nodes would only be in the way.
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
#ifdef AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION
    importer_->SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
#endif
}

SceneReader::~SceneReader() = default;

const aiScene& SceneReader::read(int keyframe) {
    importer_->SetPropertyInteger(AI_CONFIG_IMPORT_GLOBAL_KEYFRAME, keyframe);
    // Assimp's own welding ignores weights, and its validation rejects files with no mesh.
    const aiScene* scene = importer_->ReadFile(name_, aiProcess_Triangulate);
    if (scene != nullptr && scene->mRootNode != nullptr) return *scene;

    std::string reason = to_text(std::string_view(importer_->GetErrorString()).substr(0, 300));
    std::replace_if(
        reason.begin(), reason.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    if (reason.starts_with("No suitable reader")) {
        throw Error("its content is not Collada, FBX, glTF, BVH, MD2 or any other format that Assimp reads");
    }
    throw Error(reason.empty() ? "it holds no scene" : "Assimp cannot read it: " + reason);
}

std::string to_string(const aiString& text) {
    return to_text(text.C_Str());
}

}  // namespace sinew
