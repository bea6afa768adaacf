#include <span>

#include "import/assimp/convert.h"
#include "import/collada/clips.h"
#include "import/collada/controllers.h"
#include "import/formats/formats.h"
#include "import/text.h"

// Assimp reads the hierarchy, meshes, skin weights and materials. It keeps only straight lines between keys and knows
// nodes only by name, so transforms and animations are read here, and it is shown each node's number.
namespace sinew::collada {
namespace {

/// Assimp passes over an element that it does not know.
std::string without_animations(Document& document) {
    std::vector<std::pair<Element, std::string>> hidden;
    for (Element library : document.root()) {
        if (!std::string_view(library.name()).starts_with("library_animation")) continue;
        hidden.emplace_back(library, library.name());
        library.set_name("hidden");
    }
    std::string bytes = document.to_bytes();
    for (auto& [library, name] : hidden) library.set_name(name.c_str());
    return bytes;
}

FileSpace read(std::string_view bytes, SourceRig& rig) {
    Document document(bytes);
    Scene scene = take_nodes(document);
    Controllers controllers(document, scene, rig);
    SceneReader reader(without_animations(document), ".dae", rig);
    const aiScene& loaded = reader.read();
    const NodeTree tree(loaded, true, rig);
    const auto element_of = [&](int node) { return document.nodes.at(tree.number_of(node)); };
    for (int node = 0; node < std::ssize(rig.nodes); ++node) {
        const Element element = element_of(node);
        Scene::Node& known = scene.nodes.at(element);
        known.uses.push_back(node);
        rig.nodes[node].name = to_text(
            known.name.empty() ? element.attribute("id").as_string(element.attribute("sid").value()) : known.name);
        rig.set_rest(node, product(known.steps));
    }
    for (aiMesh* mesh : std::span(loaded.mMeshes, loaded.mNumMeshes)) controllers.take_position_indices(*mesh);
    const auto amend = [&](const aiMesh& source, SourceMesh& mesh) {
        controllers.amend(element_of(mesh.holder.node), source, mesh);
    };
    convert_meshes(loaded, tree, {.amend = amend}, rig);
    read_clips(document, scene, rig);

    // Assimp puts the unit and the up axis into the root's matrix.
    const glm::vec3 up(to_affine(loaded.mRootNode->mTransformation).rows[1]);
    const float unit = glm::length(up);
    if (!(unit > 1e-9f && unit < 1e9f)) return {.unit = std::nullopt};
    return {up / unit, unit};
}

}  // namespace
}  // namespace sinew::collada

sinew::FileSpace sinew::read_collada(std::string_view bytes, SourceRig& rig) {
    return collada::read(bytes, rig);
}
