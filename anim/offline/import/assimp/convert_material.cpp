#include <cmath>

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include "import/assimp/convert.h"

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

float share(float value, float fallback) {
    return std::isfinite(value) ? std::clamp(value, 0.0f, 1.0f) : fallback;
}

float share_of(const aiMaterial& material, const char* key, unsigned type, unsigned index, float fallback) {
    float value = fallback;
    material.Get(key, type, index, value);
    return share(value, fallback);
}

void read_gltf_surface(const aiMaterial& source, float opacity, Material& material) {
    material.roughness = share_of(source, AI_MATKEY_ROUGHNESS_FACTOR, material.roughness);
    // Where a map varies the metalness, the factor is only its ceiling.
    if (source.GetTextureCount(aiTextureType_METALNESS) + source.GetTextureCount(aiTextureType_UNKNOWN) == 0) {
        material.metalness = share_of(source, AI_MATKEY_METALLIC_FACTOR, 0.0f);
    }
    aiString mode;
    source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
    if (mode == aiString("MASK")) {
        material.colour.a = opacity;
        material.alpha_cutoff = share_of(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f);
    } else if (mode == aiString("BLEND")) {
        material.colour.a = opacity < 0.1f ? 0.0f : 1.0f;
        material.alpha_cutoff = 0.5f;
    }
}

}  // namespace

SourceMaterial convert_material(const aiScene& scene, const aiMaterial& source, bool is_gltf) {
    SourceMaterial result;
    aiString name;
    source.Get(AI_MATKEY_NAME, name);
    result.material.name = to_string(name);

    aiColor4D colour(0.8f, 0.8f, 0.8f, 1.0f);
    if (source.Get(AI_MATKEY_COLOR_DIFFUSE, colour) != AI_SUCCESS) source.Get(AI_MATKEY_BASE_COLOR, colour);
    result.material.colour = {share(colour.r, 0.8f), share(colour.g, 0.8f), share(colour.b, 0.8f), 1.0f};
    result.colour_map = texture_of(scene, source, aiTextureType_DIFFUSE);
    if (result.colour_map.name.empty()) result.colour_map = texture_of(scene, source, aiTextureType_BASE_COLOR);

    if (is_gltf) {
        read_gltf_surface(source, share(colour.a, 1.0f), result.material);
    } else {
        result.map_replaces_colour = true;
        result.opacity_map = texture_of(scene, source, aiTextureType_OPACITY);
    }
    return result;
}

}  // namespace sinew
