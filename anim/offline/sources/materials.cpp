#include "sources/materials.h"

#include <map>
#include <utility>

#include <fmt/core.h>

#include "import/text.h"
#include "sinew/files.h"
#include "sinew/limits.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sources/pictures.h"
#include "sources/texture_finder.h"

namespace sinew {
namespace {

constexpr int green = 1;
constexpr int blue = 2;
constexpr int alpha = 3;

/// Fills one channel of `onto` with the alpha of `mask`, or with its brightness if it is opaque all over.
void copy_channel(const Texture& mask, int channel, Texture& onto, bool inverts = false) {
    const int from = may_have_alpha(mask) ? alpha : green;
    for (std::size_t y = 0; y < static_cast<std::size_t>(onto.height); ++y) {
        for (std::size_t x = 0; x < static_cast<std::size_t>(onto.width); ++x) {
            const std::size_t under = y * mask.height / onto.height * mask.width + x * mask.width / onto.width;
            const std::uint8_t value = mask.bytes[4 * under + from];
            onto.bytes[4 * (y * onto.width + x) + channel] = inverts ? 255 - value : value;
        }
    }
}

Texture white_like(Texture pixels) {
    std::ranges::fill(pixels.bytes, 255);
    return pixels;
}

/// A bump slot holds a normal map as often as it holds heights, which are grey.
Texture normals_from_bump(const Texture& bump) {
    Texture pixels = decoded(bump);
    double blueness = 0.0;
    for (std::size_t at = 0; at < pixels.bytes.size(); at += 4) blueness += pixels.bytes[at + blue] - pixels.bytes[at];
    if (blueness > 8.0 * static_cast<double>(pixels.bytes.size())) return bump;

    constexpr float relief = 0.002f;  // From black to white, as a share of the picture's width.
    const Texture heights = pixels;
    const auto height = [&heights](int x, int y) {
        const std::size_t row = (y + heights.height) % heights.height;
        return heights.bytes[4 * (row * heights.width + (x + heights.width) % heights.width) + green] / 255.0f;
    };
    auto out = pixels.bytes.begin();
    for (int y = 0; y < pixels.height; ++y) {
        for (int x = 0; x < pixels.width; ++x, out += 4) {
            const glm::vec2 slope(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
            const glm::vec3 normal = glm::normalize(glm::vec3(0.5f * relief * pixels.width * slope, 1.0f));
            for (int axis = 0; axis < 3; ++axis) out[axis] = static_cast<std::uint8_t>(128.0f + 127.0f * normal[axis]);
        }
    }
    return pixels;
}

class MaterialLoader {
public:
    MaterialLoader(const SourceRig& rig, const LoadOptions& options, Model& model, Sources& sources)
        : rig_(rig), options_(options), model_(model), sources_(sources), finder_(rig.file) {}

    Material load(const SourceMaterial& source) {
        Material material = source.material;
        load_colour(source, material);
        load_surface(source, material);
        material.normal_map = plain_map(source.find(MapUse::normal));
        if (const SourceMap* bump = source.find(MapUse::bump); bump && !source.find(MapUse::normal))
            material.normal_map = made_map("bump", {bump}, [&] { return normals_from_bump(fetch(bump)); });
        material.occlusion_map = plain_map(source.find(MapUse::occlusion));
        material.emission_map = plain_map(source.find(MapUse::emission));
        // Without its map, a factor would set the whole surface glowing.
        if (source.find(MapUse::emission) && material.emission_map.texture < 0) material.emission = glm::vec3(0.0f);
        if (material.emission_map.texture >= 0 && source.maps_replace_factors) material.emission = glm::vec3(1.0f);
        if (material.toon) material.toon->shade_map = plain_map(source.find(MapUse::shade));
        if (material.is_translucent) material.alpha_cutoff = std::max(0.5f * material.colour.a, 0.05f);
        return material;
    }

private:
    void load_colour(const SourceMaterial& source, Material& material) {
        const SourceMap* colour = source.find(MapUse::colour);
        const SourceMap* opacity = source.find(MapUse::opacity);
        const bool has_colour = is_usable(colour);
        if (is_usable(opacity) && !(has_colour && fetch(opacity).name == fetch(colour).name)) {
            material.texture = made_map("opacity", {colour, opacity}, [&] {
                                   const Texture mask = decoded(fetch(opacity));
                                   Texture pixels = has_colour ? decoded(fetch(colour)) : white_like(mask);
                                   if (mask.width > 0) copy_channel(mask, alpha, pixels);
                                   return pixels;
                               }).texture;
        } else {
            material.texture = plain_map(colour).texture;
        }
        if (has_colour && source.maps_replace_factors) material.colour = {glm::vec3(1.0f), material.colour.a};
        if (opacity && material.texture >= 0) {
            material.colour.a = 1.0f;
            material.is_translucent = may_have_alpha(model_.textures[material.texture]);
        }
        // The colour under a texture is often black or white, and would hide the shape.
        if (colour && !has_colour)
            material.colour = glm::vec4(glm::clamp(glm::vec3(material.colour), 0.3f, 0.7f), material.colour.a);
    }

    void load_surface(const SourceMaterial& source, Material& material) {
        const bool is_gloss = !source.find(MapUse::roughness);
        const SourceMap* roughness = source.find(is_gloss ? MapUse::gloss : MapUse::roughness);
        const SourceMap* metalness = source.find(MapUse::metalness);
        if (const SourceMap* both = source.find(MapUse::surface)) {
            material.surface_map = plain_map(both);
        } else {
            material.surface_map = made_map(is_gloss ? "gloss" : "surface", {roughness, metalness}, [&] {
                const Texture rough = decoded(fetch(roughness));
                const Texture metal = decoded(fetch(metalness));
                Texture pixels = white_like(rough.width >= metal.width ? rough : metal);
                if (rough.width > 0) copy_channel(rough, green, pixels, is_gloss);
                if (metal.width > 0) copy_channel(metal, blue, pixels);
                return pixels;
            });
            if (is_usable(roughness)) material.roughness = 1.0f;
            if (is_usable(metalness)) material.metalness = 1.0f;
        }
        if (material.surface_map.texture >= 0 || source.find(MapUse::surface))
            material.mapped_metalness = std::exchange(material.metalness, 0.0f);
    }

    TextureMap plain_map(const SourceMap* map) {
        return made_map("", {map}, [&] { return fetch(map); });
    }

    /// A texture that `make` makes from some maps, once however many materials ask. It lies as the first usable one.
    TextureMap made_map(std::string key, std::initializer_list<const SourceMap*> maps, const auto& make) {
        const SourceMap* first = nullptr;
        for (const SourceMap* map : maps) {
            if (!first && is_usable(map)) first = map;
            key += '\n' + (map ? map->picture.name : "");
        }
        if (!first) return {};
        const Texture& sampler = first->picture;
        const auto [entry, is_new] =
            textures_.try_emplace({key, sampler.wrap_u, sampler.wrap_v, sampler.is_blocky}, -1);
        if (Texture made = is_new ? make() : Texture(); !made.bytes.empty()) {
            entry->second = static_cast<int>(model_.textures.size());
            model_.textures.push_back({made.name, std::move(made.bytes), made.width, made.height, sampler.wrap_u,
                                       sampler.wrap_v, sampler.is_blocky});
        }
        TextureMap result = first->placement;
        result.texture = entry->second;
        return result;
    }

    bool is_usable(const SourceMap* map) { return !fetch(map).bytes.empty(); }

    /// With no bytes if there is none to use.
    const Texture& fetch(const SourceMap* map) {
        const auto [entry, is_new] = pictures_.try_emplace(map ? map->picture.name : "");
        Texture& picture = entry->second;
        if (!is_new || !map) return picture;
        picture = map->picture;
        picture.name.erase(0, picture.name.find_last_of("/\\") + 1);
        const auto stated = options_.textures.find(picture.name);
        std::string fault = stated != options_.textures.end() ? read(stated->second, picture)
                            : picture.bytes.empty()           ? read(finder_.find(map->picture.name), picture)
                                                              : "";
        if (fault.empty()) fault = admit_picture(picture);
        if (fault.empty()) return picture;
        picture.bytes.clear();
        if (index_of(sources_.missing_textures, picture.name) >= 0) return picture;
        sources_.missing_textures.push_back(picture.name);
        sources_.problems.push_back(
            {Severity::warning, rig_.file, fmt::format("the texture \"{}\" {}", picture.name, fault)});
        return picture;
    }

    std::string read(const std::filesystem::path& path, Texture& picture) {
        if (path.empty()) return "is missing; put it beside the model";
        sources_.dependencies.push_back(path);
        try {
            const std::string bytes = read_file(path, limits::model_file_bytes);
            picture = {picture.name, {bytes.begin(), bytes.end()}};
        } catch (const Error& error) {
            return fmt::format("cannot be used ({})", error.what());
        }
        return {};
    }

    const SourceRig& rig_;
    const LoadOptions& options_;
    Model& model_;
    Sources& sources_;
    TextureFinder finder_;
    std::map<std::string, Texture> pictures_;
    std::map<std::tuple<std::string, Wrap, Wrap, bool>, int> textures_;
};

}  // namespace

void load_materials(const SourceRig& rig, const LoadOptions& options, Model& model, Sources& sources) {
    MaterialLoader loader(rig, options, model, sources);
    std::map<int, int> loaded;
    for (Mesh& mesh : model.meshes) {
        const auto [entry, is_new] = loaded.try_emplace(mesh.material, model.materials.size());
        if (is_new) model.materials.push_back(loader.load(rig.materials[mesh.material]));
        mesh.material = entry->second;
        if (model.materials[mesh.material].normal_map.texture < 0) mesh.tangents.clear();
    }
}

}  // namespace sinew
