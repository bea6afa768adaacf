#include "sources/textures.h"

#include <map>

#include <fmt/core.h>
#include <stb_image.h>

#include "import/text.h"
#include "sinew/files.h"
#include "sinew/limits.h"
#include "sources/texture_finder.h"

namespace sinew {
namespace {

/// stb_image will not tell the size of a PNG that is too large for it.
bool is_oversized_png(const std::vector<std::uint8_t>& bytes, int& width, int& height) {
    constexpr std::string_view label = "IHDR";
    if (bytes.size() < 24 || !std::equal(label.begin(), label.end(), &bytes[12])) return false;
    const auto number = [&bytes](std::size_t at) {
        return bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];
    };
    width = number(16);
    height = number(20);
    return std::max(width, height) > limits::texture_side;
}

/// Why the renderer could not use it; empty if it could.
std::string fault_in(const Texture& texture) {
    int width = texture.width;
    int height = texture.height;
    const auto size = static_cast<int>(texture.bytes.size());
    if (width == 0 && !is_oversized_png(texture.bytes, width, height) &&
        stbi_info_from_memory(texture.bytes.data(), size, &width, &height, nullptr) == 0) {
        return "is damaged, or is not a PNG, JPEG, TGA, BMP, PSD or GIF";
    }
    if (std::max(width, height) <= limits::texture_side) return {};
    return fmt::format("is {} by {} pixels, and the limit is {} a side", width, height, limits::texture_side);
}

/// The mask's alpha, or its brightness if it is opaque all over, becomes the colour's alpha.
Texture with_alpha(Texture colour, const Texture& mask) {
    bool has_alpha = false;
    for (std::size_t at = 3; at < mask.bytes.size() && !has_alpha; at += 4) has_alpha = mask.bytes[at] < 255;
    for (std::size_t y = 0; y < static_cast<std::size_t>(colour.height); ++y) {
        for (std::size_t x = 0; x < static_cast<std::size_t>(colour.width); ++x) {
            const std::size_t under = y * mask.height / colour.height * mask.width + x * mask.width / colour.width;
            colour.bytes[4 * (y * colour.width + x) + 3] = mask.bytes[4 * under + (has_alpha ? 3 : 1)];
        }
    }
    return colour;
}

class MaterialLoader {
public:
    MaterialLoader(const SourceRig& rig, Model& model, Sources& sources)
        : rig_(rig), model_(model), library_(sources), finder_(rig.file) {}

    Material load(const SourceMaterial& source) {
        Material material = source.material;
        const auto [entry, is_new] = textures_.try_emplace({source.colour_map.name, source.opacity_map.name}, -1);
        if (is_new) entry->second = add_texture(source);
        material.texture = entry->second;

        if (material.texture >= 0 && source.map_replaces_colour) material.colour = glm::vec4(1.0f);
        if (material.texture >= 0 && !source.opacity_map.name.empty()) material.alpha_cutoff = 0.5f;
        // The colour under a texture is often black or white, and would hide the shape.
        if (material.texture < 0 && !source.colour_map.name.empty()) {
            material.colour = glm::vec4(glm::clamp(glm::vec3(material.colour), 0.3f, 0.7f), material.colour.a);
        }
        return material;
    }

private:
    int add_texture(const SourceMaterial& source) {
        Texture colour = fetch(source.colour_map);
        if (colour.bytes.empty()) return -1;
        if (source.opacity_map.name != source.colour_map.name) {
            const Texture mask = decoded(fetch(source.opacity_map));
            if (mask.width > 0 && mask.name != colour.name) colour = with_alpha(decoded(colour), mask);
        }
        if (colour.bytes.empty()) return -1;
        model_.textures.push_back(std::move(colour));
        return static_cast<int>(model_.textures.size()) - 1;
    }

    /// With no bytes if there is none to use.
    Texture fetch(const Texture& named) {
        if (named.name.empty()) return {};
        Texture texture = named;
        texture.name = named.name.substr(named.name.find_last_of("/\\") + 1);
        std::string fault = texture.bytes.empty() ? read(named.name, texture) : "";
        if (fault.empty()) fault = fault_in(texture);
        if (fault.empty()) return texture;
        const Problem problem{Severity::warning, rig_.file, fmt::format("the texture \"{}\" {}", texture.name, fault)};
        std::vector<Problem>& problems = library_.problems;
        if (std::find(problems.begin(), problems.end(), problem) == problems.end()) problems.push_back(problem);
        return {};
    }

    std::string read(const std::string& name, Texture& texture) {
        const std::filesystem::path path = finder_.find(name);
        if (path.empty()) return "is missing; put it beside the model";
        library_.dependencies.push_back(path);
        try {
            const std::string bytes = read_file(path, limits::model_file_bytes);
            texture.bytes.assign(bytes.begin(), bytes.end());
        } catch (const Error& error) {
            return fmt::format("cannot be used ({})", error.what());
        }
        return {};
    }

    const SourceRig& rig_;
    Model& model_;
    Sources& library_;
    TextureFinder finder_;
    std::map<std::pair<std::string, std::string>, int> textures_;
};

}  // namespace

Texture decoded(const Texture& texture) {
    if (texture.width > 0 || texture.bytes.empty()) return texture;
    Texture result{texture.name};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(texture.bytes.data(), static_cast<int>(texture.bytes.size()), &result.width,
                              &result.height, nullptr, 4),
        stbi_image_free);
    if (!pixels) return {texture.name};
    result.bytes.assign(pixels.get(), pixels.get() + std::size_t{4} * result.width * result.height);
    return result;
}

void load_materials(const SourceRig& rig, Model& model, Sources& sources) {
    MaterialLoader loader(rig, model, sources);
    std::map<int, int> loaded;
    for (Mesh& mesh : model.meshes) {
        const auto [entry, is_new] = loaded.try_emplace(mesh.material, model.materials.size());
        if (is_new) model.materials.push_back(loader.load(rig.materials[mesh.material]));
        mesh.material = entry->second;
    }
}

}  // namespace sinew
