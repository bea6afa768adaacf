#include <exception>

#include "import/collada/clips.h"
#include "import/collada/controllers.h"
#include "import/fbx/takes.h"
#include "import/fbx/transform.h"
#include "import/formats/formats.h"
#include "import/formats/repair.h"
#include "import/gltf/animations.h"
#include "import/gltf/materials.h"
#include "import/gltf/plain_scene.h"
#include "import/gltf/vrm.h"
#include "tests/fuzz/harness.h"

// Sinew's own readers, without Assimp, whose crashes only end the helper process. Each node stands alone.
namespace sinew {
namespace {

void try_fbx(std::string_view bytes, SourceRig& rig) {
    const fbx::File file(bytes);
    const fbx::Objects objects(file);
    const std::vector<const fbx::Record*> models = objects.all("Model");
    for (const fbx::Record* model : models) {
        rig.nodes.push_back({fbx::object_name(*model), -1});
        rig.nodes.back().rest = fbx::LocalTransform(objects, *model).composed();
    }
    const fbx::Deformers deformers(objects, models, rig);
    fbx::read_takes(objects, models, deformers.channels, rig);
    test::require(!file.encode(file.root()).empty() || file.root().children.empty(), "records can be written again");
}

void try_gltf(std::string_view bytes, SourceRig& rig) {
    gltf::File file(bytes, test::fixture(""));
    test::require(gltf::plain_scene(file).starts_with("glTF"), "Assimp is shown a .glb");
    aiScene scene;
    scene.mRootNode = new aiNode;
    for (std::size_t number = 0; number < file.json["nodes"].size(); ++number) {
        auto* node = new aiNode(std::to_string(number));
        scene.mRootNode->addChildren(1, &node);
    }
    const NodeTree tree(scene, true, rig);
    for (int index = 0; index < std::ssize(file.json["materials"]); ++index) (void)gltf::read_material(file, index);
    gltf::read_vrm(file.json, tree, rig);
    for (const gltf::Json& animation : file.json["animations"])
        rig.clips.push_back(gltf::read_animation(file, animation, tree, rig));
}

void try_collada(std::string_view bytes, SourceRig& rig) {
    collada::Document document(bytes);
    collada::Scene scene = collada::take_nodes(document);
    const collada::Controllers controllers(document, scene, rig);
    for (const collada::Element element : document.nodes) {
        collada::Scene::Node& node = scene.nodes.at(element);
        node.uses.push_back(static_cast<int>(rig.nodes.size()));
        rig.nodes.push_back({node.name, -1});
        rig.set_rest(node.uses.back(), collada::product(node.steps));
    }
    collada::read_clips(document, scene, rig);
}

}  // namespace
}  // namespace sinew

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sinew;
    const std::string bytes(data, data + size);
    SourceRig rig;
    try {
        if (bytes.starts_with("Kaydara") || bytes.starts_with(';')) {
            try_fbx(bytes, rig);
        } else if (bytes.starts_with("glTF") || bytes.starts_with('{')) {
            try_gltf(bytes, rig);
        } else if (bytes.starts_with('<')) {
            try_collada(bytes, rig);
        } else {
            read_bvh(bytes, rig);
        }
        repair(rig);
    } catch (const std::exception& error) {
        // The helper process passes any of these on as a refusal.
        test::require(*error.what() != '\0', "a refusal gives its cause");
    }
    return 0;
}
