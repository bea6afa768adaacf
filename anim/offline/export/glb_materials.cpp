#include <map>
#include <set>

#include "export/glb_writer.h"
#include "sources/pictures.h"

namespace sinew {
namespace {

GltfJson numbers_of(const auto& vector) {
    return std::vector<float>(&vector[0], &vector[0] + vector.length());
}

class MaterialWriter {
public:
    MaterialWriter(GlbWriter& writer, const Model& model) : writer_(writer), model_(model) {}

    void write(const Material& material) {
        GltfJson surface{
            {"baseColorFactor", numbers_of(material.colour)},
            {"metallicFactor", material.surface_map.texture < 0 ? material.metalness : material.mapped_metalness},
            {"roughnessFactor", material.roughness}};
        add_map(surface, "baseColorTexture", {material.texture});
        add_map(surface, "metallicRoughnessTexture", material.surface_map);
        GltfJson entry{
            {"name", material.name}, {"pbrMetallicRoughness", surface}, {"doubleSided", material.is_double_sided}};
        if (add_map(entry, "normalTexture", material.normal_map))
            entry["normalTexture"]["scale"] = material.normal_strength;
        if (add_map(entry, "occlusionTexture", material.occlusion_map))
            entry["occlusionTexture"]["strength"] = material.occlusion_strength;

        add_map(entry, "emissiveTexture", material.emission_map);
        const float strength = std::max({material.emission.r, material.emission.g, material.emission.b, 1.0f});
        entry["emissiveFactor"] = numbers_of(material.emission / strength);
        if (strength > 1.0f) extend(entry, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});

        if (material.is_translucent) {
            entry["alphaMode"] = "BLEND";
        } else if (material.alpha_cutoff > 0.0f) {
            entry.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}});
        }
        if (material.is_unlit || material.toon) extend(entry, "KHR_materials_unlit", GltfJson::object());
        if (material.toon) extend(entry, "VRMC_materials_mtoon", toon_entry(*material.toon, material.draw_order));
        writer_.add("materials", std::move(entry));
    }

    std::set<std::string> extensions;

private:
    void extend(GltfJson& entry, const char* name, GltfJson settings) {
        extensions.insert(name);
        entry["extensions"][name] = std::move(settings);
    }

    GltfJson toon_entry(const Toon& toon, int draw_order) {
        GltfJson entry{{"specVersion", "1.0"},
                       {"shadeColorFactor", numbers_of(toon.shade_colour)},
                       {"shadingShiftFactor", toon.shift},
                       {"shadingToonyFactor", toon.sharpness},
                       {"outlineWidthMode", toon.outline_width > 0.0f ? "worldCoordinates" : "none"},
                       {"outlineWidthFactor", toon.outline_width},
                       {"outlineColorFactor", numbers_of(toon.outline_colour)},
                       {"renderQueueOffsetNumber", std::clamp(draw_order, -9, 9)}};
        add_map(entry, "shadeMultiplyTexture", toon.shade_map);
        return entry;
    }

    bool add_map(GltfJson& owner, const char* key, const TextureMap& map) {
        const int texture = map.texture < 0 ? -1 : write_texture(map.texture);
        if (texture < 0) return false;
        GltfJson& info = owner[key] = {{"index", texture}};
        if (map.uses_second_uvs) info["texCoord"] = 1;
        if (map == TextureMap{map.texture, map.uses_second_uvs}) return true;
        extend(info, "KHR_texture_transform",
               {{"scale", numbers_of(map.scale)}, {"rotation", map.rotation}, {"offset", numbers_of(map.offset)}});
        return true;
    }

    /// glTF allows PNG and JPEG alone, so anything else is encoded again. -1 if it cannot be.
    int write_texture(int index) {
        const auto [written, is_new] = textures_.try_emplace(index, -1);
        if (!is_new) return written->second;
        Texture texture = model_.textures[index];
        const std::string_view start(reinterpret_cast<const char*>(texture.bytes.data()),
                                     texture.width == 0 ? texture.bytes.size() : 0);
        const bool is_jpeg = start.starts_with("\xFF\xD8");
        if (!is_jpeg && !start.starts_with("\x89PNG")) texture = encoded(decoded(texture));
        if (texture.bytes.empty()) return -1;

        const std::size_t image =
            writer_.add("images", {{"name", texture.name},
                                   {"bufferView", writer_.add_view(std::as_bytes(std::span(texture.bytes)))},
                                   {"mimeType", is_jpeg ? "image/jpeg" : "image/png"}});
        constexpr std::array wraps{10497, 33071, 33648};
        const std::size_t sampler = writer_.add("samplers", {{"wrapS", wraps[static_cast<int>(texture.wrap_u)]},
                                                             {"wrapT", wraps[static_cast<int>(texture.wrap_v)]},
                                                             {"magFilter", texture.is_blocky ? 9728 : 9729}});
        return written->second = static_cast<int>(writer_.add("textures", {{"source", image}, {"sampler", sampler}}));
    }

    GlbWriter& writer_;
    const Model& model_;
    std::map<int, int> textures_;
};

}  // namespace

void write_materials(GlbWriter& writer, const Model& model) {
    MaterialWriter materials(writer, model);
    for (const Material& material : model.materials) materials.write(material);
    if (!materials.extensions.empty()) writer.json["extensionsUsed"] = materials.extensions;
}

}  // namespace sinew
