#include <cmath>

#include <glm/gtc/color_space.hpp>

#include "export/glb_writer.h"

namespace sinew {
namespace {

using Use = GlbWriter::Use;

template <class Item, class Part>
std::vector<float> gather(const std::vector<Item>& items, const Part& part) {
    std::vector<float> numbers;
    for (const Item& item : items) {
        const auto value = std::invoke(part, item);
        for (int axis = 0; axis < static_cast<int>(sizeof value / sizeof(float)); ++axis)
            numbers.push_back(value[axis]);
    }
    return numbers;
}

glm::vec4 linear_colour(const Vertex& vertex) {
    return glm::convertSRGBToLinear(glm::vec4(vertex.colour[0], vertex.colour[1], vertex.colour[2], vertex.colour[3]) /
                                    255.0f);
}

GltfJson write_attributes(GlbWriter& writer, const Mesh& mesh, std::span<const std::uint16_t> skin_joints) {
    const std::vector<Vertex>& vertices = mesh.vertices;
    std::vector<std::uint16_t> joints;
    for (const Vertex& vertex : vertices) {
        for (int slot = 0; slot < 4; ++slot)
            joints.push_back(vertex.weights[slot] > 0.0f ? skin_joints[vertex.slots[slot]] : 0);
    }
    GltfJson attributes;
    attributes["POSITION"] = writer.add_floats(gather(vertices, &Vertex::position), 3, Use::vertices);
    attributes["NORMAL"] = writer.add_floats(gather(vertices, &Vertex::normal), 3, Use::vertices);
    attributes["TEXCOORD_0"] = writer.add_floats(gather(vertices, &Vertex::uv), 2, Use::vertices);
    if (!mesh.second_uvs.empty())
        attributes["TEXCOORD_1"] = writer.add_floats(gather(mesh.second_uvs, std::identity()), 2, Use::vertices);
    if (!mesh.tangents.empty())
        attributes["TANGENT"] = writer.add_floats(gather(mesh.tangents, std::identity()), 4, Use::vertices);
    attributes["JOINTS_0"] = writer.add_integers(joints, 4, Use::vertices);
    attributes["WEIGHTS_0"] = writer.add_floats(gather(vertices, &Vertex::weights), 4, Use::vertices);
    if (std::ranges::any_of(vertices, [](const Vertex& vertex) { return vertex.colour != Vertex{}.colour; })) {
        attributes["COLOR_0"] = writer.add_floats(gather(vertices, linear_colour), 4, Use::vertices);
    }
    return attributes;
}

GltfJson write_target(GlbWriter& writer, std::vector<MorphOffset> offsets, std::size_t vertex_count) {
    if (offsets.empty()) offsets.emplace_back();  // A sparse accessor may not be empty.
    std::ranges::sort(offsets, {}, &MorphOffset::vertex);
    std::vector<std::uint32_t> places;
    places.reserve(offsets.size());
    for (const MorphOffset& offset : offsets) places.push_back(offset.vertex);
    GltfJson target;
    target["POSITION"] = writer.add_sparse(places, gather(offsets, &MorphOffset::position), vertex_count);
    target["NORMAL"] = writer.add_sparse(places, gather(offsets, &MorphOffset::normal), vertex_count);
    return target;
}

}  // namespace

std::vector<std::size_t> write_meshes(GlbWriter& writer, const Skeleton& skeleton, const Model& model,
                                      std::span<const std::uint16_t> skin_joints) {
    write_materials(writer, model);
    std::vector<std::size_t> nodes;
    for (const Mesh& mesh : model.meshes) {
        GltfJson entry{{"name", mesh.name}};
        GltfJson primitive{{"attributes", write_attributes(writer, mesh, skin_joints)}};
        primitive["indices"] = writer.add_integers(mesh.indices, 1, Use::indices);
        if (mesh.material < static_cast<int>(model.materials.size())) primitive["material"] = mesh.material;
        for (const MorphTarget& morph : mesh.morphs) {
            primitive["targets"].push_back(write_target(writer, morph.offsets, mesh.vertices.size()));
            entry["weights"].push_back(skeleton.rest_channels[morph.channel]);
            entry["extras"]["targetNames"].push_back(morph.name);
        }
        entry["primitives"].push_back(std::move(primitive));
        // Many readers find nodes by name, and must not take a mesh for a joint.
        const std::string name = skeleton.find_joint(mesh.name) < 0 ? mesh.name : mesh.name + " (mesh)";
        nodes.push_back(
            writer.add("nodes", {{"name", name}, {"mesh", writer.add("meshes", std::move(entry))}, {"skin", 0}}));
    }
    return nodes;
}

}  // namespace sinew
