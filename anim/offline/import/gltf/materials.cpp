#include "import/gltf/materials.h"

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "import/text.h"

namespace sinew::gltf {
namespace {

/// The object at `path`, or an empty one.
Json part_at(const Json& json, const std::string& path) {
    const Json::json_pointer place(path);
    return json.contains(place) && json.at(place).is_object() ? json.at(place) : Json::object();
}

template <class Vector>
Vector vector_in(const Json& json, const char* key, Vector value) {
    const std::vector<float> numbers = json.value(key, std::vector<float>());
    for (int axis = 0; axis < Vector::length() && axis < std::ssize(numbers); ++axis) value[axis] = numbers[axis];
    return value;
}

float share_in(const Json& json, const char* key, float fallback) {
    return std::clamp(json.value(key, fallback), 0.0f, 1.0f);
}

Wrap wrap_in(const Json& sampler, const char* key) {
    const int mode = sampler.value(key, 0);
    return mode == 33071 ? Wrap::clamp : mode == 33648 ? Wrap::mirror : Wrap::repeat;
}

class MaterialReader {
public:
    explicit MaterialReader(File& file) : file_(file) {}

    SourceMaterial read(const Json& source, int index) && {
        Material& material = result_.material;
        material.name = to_text(source.value("name", ""));
        material.is_double_sided = source.value("doubleSided", false);
        material.is_unlit = source.contains(Json::json_pointer("/extensions/KHR_materials_unlit"));
        read_surface(source);

        add_map(source, "normalTexture", MapUse::normal);
        material.normal_strength = part_at(source, "/normalTexture").value("scale", 1.0f);
        add_map(source, "occlusionTexture", MapUse::occlusion);
        material.occlusion_strength = share_in(part_at(source, "/occlusionTexture"), "strength", 1.0f);
        add_map(source, "emissiveTexture", MapUse::emission);
        material.emission =
            vector_in(source, "emissiveFactor", glm::vec3(0.0f)) *
            part_at(source, "/extensions/KHR_materials_emissive_strength").value("emissiveStrength", 1.0f);

        read_alpha(source);
        read_toon(part_at(source, "/extensions/VRMC_materials_mtoon"));
        if (!material.toon)
            read_old_toon(part_at(file_.json, fmt::format("/extensions/VRM/materialProperties/{}", index)));
        // A toon material says that it is unlit for the sake of programs that know no better.
        if (material.toon) material.is_unlit = false;
        return std::move(result_);
    }

private:
    void read_surface(const Json& source) {
        Material& material = result_.material;
        const Json glossy = part_at(source, "/extensions/KHR_materials_pbrSpecularGlossiness");
        if (!glossy.empty()) {
            material.colour = vector_in(glossy, "diffuseFactor", glm::vec4(1.0f));
            material.roughness = 1.0f - share_in(glossy, "glossinessFactor", 1.0f);
            add_map(glossy, "diffuseTexture", MapUse::colour);
            add_map(glossy, "specularGlossinessTexture", MapUse::gloss);
            return;
        }
        const Json surface = part_at(source, "/pbrMetallicRoughness");
        material.colour = glm::clamp(vector_in(surface, "baseColorFactor", glm::vec4(1.0f)), 0.0f, 1.0f);
        material.roughness = share_in(surface, "roughnessFactor", 1.0f);
        material.metalness = share_in(surface, "metallicFactor", 1.0f);
        add_map(surface, "baseColorTexture", MapUse::colour);
        add_map(surface, "metallicRoughnessTexture", MapUse::surface);
    }

    void read_alpha(const Json& source) {
        Material& material = result_.material;
        const std::string mode = source.value("alphaMode", "OPAQUE");
        material.is_translucent = mode == "BLEND";
        if (mode == "MASK") material.alpha_cutoff = share_in(source, "alphaCutoff", 0.5f);
        if (mode == "OPAQUE") material.colour.a = 1.0f;

        // Nothing is refracted, so glass is drawn as mostly clear.
        constexpr float clearest = 0.75f;
        const Json glass = part_at(source, "/extensions/KHR_materials_transmission");
        if (glass.contains("transmissionTexture") || share_in(glass, "transmissionFactor", 0.0f) == 0.0f) return;
        material.colour.a *= 1.0f - clearest * share_in(glass, "transmissionFactor", 0.0f);
        material.is_translucent = true;
    }

    void read_toon(const Json& source) {
        if (source.empty()) return;
        Toon& toon = result_.material.toon.emplace();
        toon.shade_colour = vector_in(source, "shadeColorFactor", glm::vec3(1.0f));
        toon.shift = source.value("shadingShiftFactor", 0.0f);
        toon.sharpness = share_in(source, "shadingToonyFactor", 0.9f);
        toon.outline_colour = vector_in(source, "outlineColorFactor", glm::vec3(0.0f));
        if (source.value("outlineWidthMode", "none") != "none" && !source.contains("outlineWidthMultiplyTexture"))
            toon.outline_width = source.value("outlineWidthFactor", 0.0f);
        result_.material.draw_order = source.value("renderQueueOffsetNumber", 0);
        add_map(source, "shadeMultiplyTexture", MapUse::shade);
    }

    /// VRM 0.x keeps the settings of Unity's shader: colours in sRGB, and widths in centimetres.
    void read_old_toon(const Json& source) {
        if (source.value("shader", "") != "VRM/MToon") return;
        const Json numbers = part_at(source, "/floatProperties");
        const Json pictures = part_at(source, "/textureProperties");
        const auto colour = [colours = part_at(source, "/vectorProperties")](const char* key, const glm::vec3& usual) {
            return glm::convertSRGBToLinear(glm::clamp(vector_in(colours, key, usual), 0.0f, 1.0f));
        };
        Toon& toon = result_.material.toon.emplace();
        toon.shade_colour = colour("_ShadeColor", {0.97f, 0.81f, 0.86f});
        const float shaded = numbers.value("_ShadeShift", 0.0f);
        const float lit = glm::mix(1.0f, shaded, share_in(numbers, "_ShadeToony", 0.9f));
        toon.shift = -0.5f * (shaded + lit);
        toon.sharpness = std::clamp(1.0f - 0.5f * (lit - shaded), 0.0f, 1.0f);
        toon.outline_colour = colour("_OutlineColor", glm::vec3(0.0f));
        if (numbers.value("_OutlineWidthMode", 0.0f) != 0.0f && !pictures.contains("_OutlineWidthTexture"))
            toon.outline_width = 0.01f * numbers.value("_OutlineWidth", 0.0f);
        constexpr int unity_translucent_queue = 3000;
        if (const int queue = source.value("renderQueue", -1); queue >= 0)
            result_.material.draw_order = queue - unity_translucent_queue;
        if (!pictures.contains("_ShadeTexture")) return;
        const SourceMap* lit_map = result_.find(MapUse::colour);
        add_picture({MapUse::shade, {}, 0, lit_map ? lit_map->placement : TextureMap{}}, pictures.at("_ShadeTexture"));
    }

    void add_map(const Json& owner, const char* key, MapUse use) {
        const Json info = part_at(owner, fmt::format("/{}", key));
        if (!info.contains("index")) return;
        const Json change = part_at(info, "/extensions/KHR_texture_transform");
        const TextureMap placement{.scale = vector_in(change, "scale", glm::vec2(1.0f)),
                                   .rotation = change.value("rotation", 0.0f),
                                   .offset = vector_in(change, "offset", glm::vec2(0.0f))};
        add_picture({use, {}, change.value("texCoord", info.value("texCoord", 0)), placement}, info.at("index"));
    }

    void add_picture(SourceMap map, int texture_index) {
        const Json texture = part_at(file_.json, fmt::format("/textures/{}", texture_index));
        int image_index = texture.value("source", -1);
        // With no plain picture to fall back on, one in a format that cannot be read gets its warning later.
        for (const Json& other_format : part_at(texture, "/extensions")) {
            if (image_index < 0) image_index = other_format.value("source", -1);
        }
        const Json::json_pointer place(fmt::format("/images/{}", image_index));
        if (image_index < 0 || !file_.json.contains(place)) return;
        const Json& image = file_.json.at(place);
        const std::string uri = image.value("uri", "");

        Texture& picture = map.picture;
        if (uri.empty() || uri.starts_with("data:")) {
            const std::string bytes = uri.empty() ? std::string(file_.view(image.at("bufferView"))) : data_of(uri);
            picture.bytes.assign(bytes.begin(), bytes.end());
            // Pictures are known by name, which those in a file need not have, and may share.
            const std::string name = image.value("name", "");
            const auto is_namesake = [&name](const Json& other) { return other.value("name", "") == name; };
            const bool is_unique = !name.empty() && std::ranges::count_if(file_.json.at("images"), is_namesake) == 1;
            picture.name = is_unique ? to_text(name) : fmt::format("image {}", image_index);
        } else {
            picture.name = to_text(uri);
        }
        const Json sampler = part_at(file_.json, fmt::format("/samplers/{}", texture.value("sampler", 1 << 30)));
        picture.wrap_u = wrap_in(sampler, "wrapS");
        picture.wrap_v = wrap_in(sampler, "wrapT");
        picture.is_blocky = sampler.value("magFilter", 0) == 9728;
        result_.maps.push_back(std::move(map));
    }

    File& file_;
    SourceMaterial result_;
};

}  // namespace

SourceMaterial read_material(File& file, int index) {
    // The format's default is rough white metal, which is nobody's wish for a mesh that was given no material.
    if (index < 0) return {};
    return MaterialReader(file).read(file.json.at("materials").at(index), index);
}

}  // namespace sinew::gltf
