#include <cmath>

#include <stb_image_write.h>
#include <glm/gtc/color_space.hpp>

#include "export/glb_writer.h"
#include "sources/textures.h"

namespace sinew {
namespace {

using Use = GlbWriter::Use;

/// glTF allows PNG and JPEG alone, so anything else is encoded again. -1 if it cannot be.
int write_texture(GlbWriter& writer, const Texture& texture) {
    std::string bytes(texture.bytes.begin(), texture.bytes.end());
    const bool is_jpeg = texture.width == 0 && bytes.starts_with("\xFF\xD8");
    if (!is_jpeg && (texture.width > 0 || !bytes.starts_with("\x89PNG"))) {
        const Texture pixels = decoded(texture);
        if (pixels.width == 0) return -1;
        bytes.clear();
        const auto append = [](void* out, void* data, int size) {
            static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
        };
        stbi_write_png_to_func(append, &bytes, pixels.width, pixels.height, 4, pixels.bytes.data(), 0);
    }
    const std::size_t image = writer.add("images", {{"bufferView", writer.add_view(std::as_bytes(std::span(bytes)))},
                                                    {"mimeType", is_jpeg ? "image/jpeg" : "image/png"}});
    return static_cast<int>(writer.add("textures", {{"source", image}}));
}

void write_materials(GlbWriter& writer, const Model& model) {
    std::vector<int> textures;
    textures.reserve(model.textures.size());
    for (const Texture& texture : model.textures) textures.push_back(write_texture(writer, texture));
    for (const Material& material : model.materials) {
        const glm::vec4 colour = material.colour;
        GltfJson surface{{"baseColorFactor", {colour.r, colour.g, colour.b, colour.a}},
                         {"metallicFactor", material.metalness},
                         {"roughnessFactor", material.roughness}};
        if (material.texture >= 0 && textures[material.texture] >= 0) {
            surface["baseColorTexture"]["index"] = textures[material.texture];
        }
        GltfJson entry{{"name", material.name}, {"pbrMetallicRoughness", surface}};
        if (material.alpha_cutoff > 0.0f) {
            entry.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}, {"doubleSided", true}});
        }
        writer.add("materials", std::move(entry));
    }
}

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

GltfJson write_attributes(GlbWriter& writer, const std::vector<Vertex>& vertices,
                          std::span<const std::uint16_t> skin_joints) {
    std::vector<std::uint16_t> joints;
    for (const Vertex& vertex : vertices) {
        for (int slot = 0; slot < 4; ++slot)
            joints.push_back(vertex.weights[slot] > 0.0f ? skin_joints[vertex.slots[slot]] : 0);
    }
    GltfJson attributes;
    attributes["POSITION"] = writer.add_floats(gather(vertices, &Vertex::position), 3, Use::vertices);
    attributes["NORMAL"] = writer.add_floats(gather(vertices, &Vertex::normal), 3, Use::vertices);
    attributes["TEXCOORD_0"] = writer.add_floats(gather(vertices, &Vertex::uv), 2, Use::vertices);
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
        GltfJson primitive{{"attributes", write_attributes(writer, mesh.vertices, skin_joints)}};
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
