#include <cmath>

#include <assimp/material.h>

#include "import/assimp/convert.h"
#include "import/text.h"

namespace sinew {
namespace {

Texture texture_of(const aiScene& scene, const aiMaterial& material, aiTextureType type) {
    aiString path;
    if (material.GetTexture(type, 0, &path) != AI_SUCCESS) return {};
    Texture texture{to_string(path)};
    const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str());
    if (embedded == nullptr || embedded->pcData == nullptr) return texture;
    if (embedded->mHeight == 0) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(embedded->pcData);
        texture.bytes.assign(bytes, bytes + embedded->mWidth);
        return texture;
    }
    texture.width = static_cast<int>(embedded->mWidth);
    texture.height = static_cast<int>(embedded->mHeight);
    for (std::size_t index = 0; index < std::size_t{embedded->mWidth} * embedded->mHeight; ++index) {
        const aiTexel& texel = embedded->pcData[index];
        texture.bytes.insert(texture.bytes.end(), {texel.r, texel.g, texel.b, texel.a});
    }
    return texture;
}

float number_of(const aiMaterial& material, const char* key, unsigned type, unsigned index, float fallback) {
    float value = fallback;
    material.Get(key, type, index, value);
    return std::isfinite(value) ? std::max(value, 0.0f) : fallback;
}

glm::vec3 colour_of(const aiMaterial& material, const char* key, unsigned type, unsigned index, glm::vec3 fallback) {
    aiColor4D colour;
    if (material.Get(key, type, index, colour) != AI_SUCCESS || !std::isfinite(colour.r + colour.g + colour.b))
        return fallback;
    return glm::clamp(glm::vec3(colour.r, colour.g, colour.b), 0.0f, 1.0f);
}

Wrap wrap_of(aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp ? Wrap::clamp : mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

void add_map(const aiScene& scene, const aiMaterial& source, aiTextureType type, MapUse use, SourceMaterial& result) {
    SourceMap map{use, texture_of(scene, source, type)};
    // Blender puts roughness where other programs put gloss, and only the picture's name tells them apart.
    if (use == MapUse::gloss && lower_case(map.picture.name).find("rough") != std::string::npos)
        map.use = MapUse::roughness;
    if (map.picture.name.empty() || result.find(map.use)) return;

    int across = aiTextureMapMode_Wrap;
    int down = aiTextureMapMode_Wrap;
    source.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), across);
    source.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), down);
    map.picture.wrap_u = wrap_of(static_cast<aiTextureMapMode>(across));
    map.picture.wrap_v = wrap_of(static_cast<aiTextureMapMode>(down));
    source.Get(AI_MATKEY_UVWSRC(type, 0), map.uv_set);

    // Assimp's V runs up the picture.
    aiUVTransform change;
    source.Get(AI_MATKEY_UVTRANSFORM(type, 0), change);
    const TextureMap turned{.scale = {change.mScaling.x, change.mScaling.y}, .rotation = change.mRotation};
    const glm::vec2 offset = glm::vec2(change.mTranslation.x, 1.0f - change.mTranslation.y) - turned.place({0, 1});
    if (std::isfinite(offset.x + offset.y + turned.scale.x))
        map.placement = {-1, false, turned.scale, turned.rotation, offset};
    result.maps.push_back(std::move(map));
}

void read_surface(const aiMaterial& source, Material& material) {
    const float exponent = number_of(source, AI_MATKEY_SHININESS, 0.0f);
    const glm::vec3 mirrored = colour_of(source, AI_MATKEY_COLOR_REFLECTIVE, glm::vec3(0.0f));
    const glm::vec3 specular = colour_of(source, AI_MATKEY_COLOR_SPECULAR, glm::vec3(0.0f));
    if (mirrored != glm::vec3(0.0f) && mirrored == glm::vec3(material.colour) && specular != glm::vec3(0.0f)) {
        // This is how Blender writes its own metallic-roughness material.
        material.metalness = std::min(number_of(source, AI_MATKEY_REFLECTIVITY, 0.0f), 1.0f);
        material.roughness = std::max(1.0f - 0.1f * std::sqrt(exponent), 0.0f);
        return;
    }
    // The roughness whose highlight is as wide as Phong's.
    constexpr float matt = 0.9f;
    const bool shines = exponent > 0.0f && specular != glm::vec3(0.0f);
    material.roughness = shines ? std::min(std::pow(2.0f / (exponent + 2.0f), 0.25f), matt) : matt;
    material.metalness = std::min(number_of(source, AI_MATKEY_METALLIC_FACTOR, 0.0f), 1.0f);
}

}  // namespace

SourceMaterial convert_material(const aiScene& scene, const aiMaterial& source) {
    SourceMaterial result{.maps_replace_factors = true};
    Material& material = result.material;
    aiString name;
    source.Get(AI_MATKEY_NAME, name);
    material.name = to_string(name);

    const glm::vec3 diffuse = colour_of(source, AI_MATKEY_COLOR_DIFFUSE, material.colour);
    material.colour = {colour_of(source, AI_MATKEY_BASE_COLOR, diffuse), 1.0f};
    material.emission = colour_of(source, AI_MATKEY_COLOR_EMISSIVE, glm::vec3(0.0f));
    read_surface(source, material);
    // Exporters disagree on which end of the scale is clear, and nobody means a character to be invisible.
    if (const float opacity = number_of(source, AI_MATKEY_OPACITY, 1.0f); opacity > 0.02f && opacity < 0.98f) {
        material.colour.a = opacity;
        material.is_translucent = true;
    }

    constexpr std::array<std::pair<aiTextureType, MapUse>, 12> slots{{
        {aiTextureType_DIFFUSE, MapUse::colour},
        {aiTextureType_BASE_COLOR, MapUse::colour},
        {aiTextureType_OPACITY, MapUse::opacity},
        {aiTextureType_NORMALS, MapUse::normal},
        {aiTextureType_NORMAL_CAMERA, MapUse::normal},
        {aiTextureType_HEIGHT, MapUse::bump},
        {aiTextureType_DIFFUSE_ROUGHNESS, MapUse::roughness},
        {aiTextureType_SHININESS, MapUse::gloss},
        {aiTextureType_METALNESS, MapUse::metalness},
        {aiTextureType_AMBIENT_OCCLUSION, MapUse::occlusion},
        {aiTextureType_EMISSIVE, MapUse::emission},
        {aiTextureType_EMISSION_COLOR, MapUse::emission},
    }};
    for (const auto& [type, use] : slots) add_map(scene, source, type, use, result);
    return result;
}

}  // namespace sinew
