#include <set>

#include <fmt/core.h>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"
#include "import/formats/mesh_tools.h"
#include "import/gltf/animations.h"
#include "import/gltf/materials.h"
#include "import/gltf/plain_scene.h"
#include "import/gltf/vrm.h"
#include "import/text.h"
#include "sinew/error.h"
#include "sinew/limits.h"

// Assimp reads the hierarchy, meshes and skins, from a plainer copy of the file. It loses step and cubic keys, WebP
// pictures and toon materials, and garbles texture transforms, so animations and materials are read here.
namespace sinew::gltf {
namespace {

/// Those of materials, pictures and lights change how a model looks, and never its shape or its motion.
bool is_known(std::string_view extension) {
    constexpr std::array<std::string_view, 13> starts{"KHR_mesh_quantization",
                                                      "KHR_node_visibility",
                                                      "EXT_meshopt_compression",
                                                      "KHR_meshopt_compression",
                                                      "KHR_draco_mesh_compression",
                                                      "KHR_animation_pointer",
                                                      "KHR_materials_",
                                                      "KHR_texture_",
                                                      "EXT_texture_",
                                                      "MSFT_texture_",
                                                      "KHR_lights_",
                                                      "KHR_xmp",
                                                      "VRM"};
    return std::ranges::any_of(starts, [extension](std::string_view start) { return extension.starts_with(start); });
}

void refuse_unreadable(Json& json) {
    if (!json["asset"].value("version", "2.0").starts_with('2')) throw Error("it is glTF 1; export it again as glTF 2");
    for (const std::string& name : json.value("extensionsRequired", std::vector<std::string>())) {
        if (is_known(name)) continue;
        throw Error(fmt::format("it requires the extension {}, which Sinew does not read; export it without", name));
    }
}

/// Before Assimp unpacks anything: a small file can describe a great deal.
void refuse_past_limits(Json& json) {
    std::size_t vertices = 0;
    for (const Json& node : json["nodes"]) {
        if (!node.contains("mesh")) continue;
        std::set<std::size_t> counted;  // Primitives may share their vertices.
        for (const Json& primitive : json["meshes"].at(node.at("mesh").get<std::size_t>()).at("primitives")) {
            if (primitive.contains("targets") && primitive.at("targets").size() > limits::morph_targets) {
                throw Error(fmt::format("it has more than the limit of {} morph targets", limits::morph_targets));
            }
            const auto position = primitive.at("attributes").find("POSITION");
            if (position == primitive.at("attributes").end() || !counted.insert(position->get<std::size_t>()).second)
                continue;
            const std::size_t count = json.at("accessors").at(position->get<std::size_t>()).at("count");
            vertices += primitive.contains("indices") ? count : count / corners_per_vertex;
            check_vertex_count(vertices);
        }
    }
}

glm::vec3 vector_or(const Json& node, const char* key, const glm::vec3& fallback) {
    const std::array<float, 3> v = node.value(key, std::array{fallback.x, fallback.y, fallback.z});
    return {v[0], v[1], v[2]};
}

/// A clip may key one part of a transform, so the parts must be the file's own and not a matrix's factors.
void restore_node(const Json& original, int index, const NodeTree& tree, SourceRig& rig) {
    SourceNode& node = rig.nodes[index];
    node.name = to_text(original.value("name", ""));
    if (node.name.empty()) node.name = fmt::format("node_{}", tree.number_of(index));
    node.is_hidden = !original.value(Json::json_pointer("/extensions/KHR_node_visibility/visible"), true);
    if (original.contains("matrix")) {
        tree.take_rest(index, rig);
    } else {
        const std::array<float, 4> q = original.value("rotation", std::array{0.0f, 0.0f, 0.0f, 1.0f});
        node.rest = {vector_or(original, "translation", glm::vec3(0.0f)),
                     glm::normalize(glm::quat(q[3], q[0], q[1], q[2])), vector_or(original, "scale", glm::vec3(1.0f))};
    }
    const std::vector<float> weights = original.value("weights", std::vector<float>());
    for (SourceMorph& morph : rig.morphs) {
        if (morph.node == index && morph.index < static_cast<int>(weights.size())) morph.rest = weights[morph.index];
    }
}

void read(std::string_view bytes, SourceRig& rig) {
    File file(bytes, std::filesystem::path(rig.file).parent_path());
    refuse_unreadable(file.json);
    refuse_past_limits(file.json);
    if (file.json["asset"].value("generator", "") == "Sinew")
        rig.exported_from = file.json.value(Json::json_pointer("/asset/extras/model"), "");

    SceneReader reader(plain_scene(file), ".glb", rig);
    const aiScene& scene = reader.read();
    const NodeTree tree(scene, number_in(scene.mRootNode->mName) < 0, rig);
    const auto material = [&file](const aiMaterial& source) {
        aiString name;
        source.Get(AI_MATKEY_NAME, name);
        return read_material(file, number_in(name));
    };
    convert_meshes(scene, tree, {.is_gltf = true, .material = material}, rig);
    rig.copyright = to_text(file.json["asset"].value("copyright", ""));
    for (int node = 0; node < std::ssize(rig.nodes); ++node) {
        restore_node(file.json["nodes"].at(tree.number_of(node)), node, tree, rig);
    }
    for (const Json& skin : file.json["skins"]) {
        for (const Json& joint : skin.at("joints")) {
            if (const int node = tree.find_joint(joint.dump()); node >= 0) rig.nodes[node].is_bone = true;
        }
    }
    read_vrm(file.json, tree, rig);
    for (const Json& animation : file.json["animations"])
        rig.clips.push_back(read_animation(file, animation, tree, rig));
    rig.dependencies = std::move(file.buffer_files);
}

}  // namespace
}  // namespace sinew::gltf

sinew::FileSpace sinew::read_gltf(std::string_view bytes, SourceRig& rig) {
    try {
        gltf::read(bytes, rig);
    } catch (const gltf::Json::exception& error) {
        const std::string_view reason = error.what();
        throw Error(fmt::format("it is not valid glTF ({})", reason.substr(reason.find(']') + 2)));
    }
    return {};
}
