#include <charconv>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "data/limits.h"
#include "import/assimp/convert.h"
#include "import/formats/formats.h"
#include "import/formats/gltf_file.h"
#include "import/mesh_tools.h"
#include "sinew/error.h"

// Assimp reads the scene, the meshes and the materials. It knows nodes only by name, though glTF's may be missing or
// repeated, so it is shown their numbers. It also loses step and cubic keys, so the animations are read here.
namespace sinew {
namespace {

using Json = nlohmann::json;

void refuse_unreadable(Json& json) {
    if (!json["asset"].value("version", "2.0").starts_with('2')) throw Error("it is not glTF 2; export it again");
    for (const Json& name : json["extensionsRequired"]) {
        if (name != "KHR_mesh_quantization" && name != "EXT_meshopt_compression") continue;
        throw Error(
            fmt::format("it needs {}, which Assimp cannot read; export it uncompressed", name.get<std::string>()));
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

/// The default that the format gives, and on which Assimp crashes.
void add_identity_binds(Json& json, Json& skin) {
    // Three identity matrices: a whole number of base 64's groups.
    constexpr std::string_view three_matrices =
        "AACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/"
        "AAAAAAAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAACAPwAAgD8AAAAAAAAAAAAAAAAAAAAA"
        "AACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAAAAAAAAgD8AAIA/"
        "AAAAAAAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAA"
        "AACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/";
    const std::size_t count = skin["joints"].size();
    std::string uri = "data:application/octet-stream;base64,";
    std::size_t size = 0;
    for (; size < count * 64; size += std::size_t{3} * 64) uri += three_matrices;
    skin["inverseBindMatrices"] = json["accessors"].size();
    json["accessors"].push_back(
        {{"bufferView", json["bufferViews"].size()}, {"componentType", 5126}, {"count", count}, {"type", "MAT4"}});
    json["bufferViews"].push_back({{"buffer", json["buffers"].size()}, {"byteLength", size}});
    json["buffers"].push_back({{"uri", uri}, {"byteLength", size}});
}

void add_default_scene(Json& json) {
    std::set<std::size_t> roots;
    for (std::size_t node = 0; node < json["nodes"].size(); ++node) roots.insert(node);
    for (const Json& node : json["nodes"]) {
        for (const Json& child : node.value("children", Json::array())) roots.erase(child.get<std::size_t>());
    }
    json["scenes"] = Json::array({Json{{"nodes", roots}}});
    json["scene"] = 0;
}

/// Returns the nodes as they were.
Json prepare_for_assimp(Json& json) {
    if (json["scenes"].empty()) add_default_scene(json);
    if (!json.contains("scene")) json["scene"] = 0;
    for (Json& skin : json["skins"]) {
        if (!skin.contains("inverseBindMatrices")) add_identity_binds(json, skin);
    }
    Json originals = json["nodes"];
    std::set<std::size_t> used_meshes;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        Json& node = json["nodes"][index];
        node["name"] = std::to_string(index);
        if (!node.contains("mesh")) continue;
        // Assimp keeps a skin in its mesh, so nodes may not share a mesh that any skin binds.
        const std::size_t mesh = node["mesh"];
        if (used_meshes.insert(mesh).second || json["skins"].empty()) continue;
        node["mesh"] = json["meshes"].size();
        json["meshes"].push_back(Json(json["meshes"].at(mesh)));
    }
    for (auto entry = json.begin(); entry != json.end();)
        entry = entry->is_null() ? json.erase(entry) : std::next(entry);
    return originals;
}

glm::vec3 vector_or(const Json& node, const char* key, const glm::vec3& fallback) {
    const std::array<float, 3> v = node.value(key, std::array{fallback.x, fallback.y, fallback.z});
    return {v[0], v[1], v[2]};
}

/// A clip may key one part of a transform, so the parts must be the file's own and not a matrix's factors.
void restore_node(const Json& original, int index, int number, SourceRig& rig) {
    SourceNode& node = rig.nodes[index];
    node.name = original.value("name", "");
    if (node.name.empty()) node.name = fmt::format("node_{}", number);
    if (!original.contains("matrix")) {
        const std::array<float, 4> q = original.value("rotation", std::array{0.0f, 0.0f, 0.0f, 1.0f});
        node.rest = {vector_or(original, "translation", glm::vec3(0.0f)),
                     glm::normalize(glm::quat(q[3], q[0], q[1], q[2])), vector_or(original, "scale", glm::vec3(1.0f))};
    }
    const std::vector<float> weights = original.value("weights", std::vector<float>());
    for (SourceMorph& morph : rig.morphs) {
        if (morph.node == index && morph.index < static_cast<int>(weights.size())) morph.rest = weights[morph.index];
    }
}

/// One sampler's keys. Each key holds `stride` numbers, or three times as many if it is cubic.
struct Sampler {
    std::vector<float> times;
    std::vector<float> numbers;
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] std::size_t stride() const {
        return times.empty() ? 0 : numbers.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
    }

    template <class Value>
    [[nodiscard]] Track<Value> track(std::size_t offset = 0) const {
        const std::size_t step = stride();
        if (offset * sizeof(float) + sizeof(Value) > step * sizeof(float))
            throw Error("an animation has more key times than values");
        const auto value = [&](std::size_t element) {
            const float* n = &numbers[element * step + offset];
            if constexpr (std::is_same_v<Value, glm::quat>) return glm::quat(n[3], n[0], n[1], n[2]);
            if constexpr (std::is_same_v<Value, glm::vec3>) return glm::vec3(n[0], n[1], n[2]);
            if constexpr (std::is_same_v<Value, float>) return n[0];
        };
        const bool is_cubic = interpolation == Interpolation::cubic;
        Track<Value> result{.interpolation = interpolation};
        for (std::size_t key = 0; key < times.size(); ++key) {
            result.add(times[key], value(is_cubic ? 3 * key + 1 : key));
            if (is_cubic) result.tangents.insert(result.tangents.end(), {value(3 * key), value(3 * key + 2)});
        }
        return result;
    }
};

Sampler read_sampler(GltfFile& file, const Json& sampler) {
    const std::string mode = sampler.value("interpolation", "LINEAR");
    if (mode != "LINEAR" && mode != "STEP" && mode != "CUBICSPLINE")
        throw Error(fmt::format("an animation has the unknown interpolation \"{}\"", mode));
    return {file.numbers(sampler.at("input")), file.numbers(sampler.at("output")),
            mode == "STEP"          ? Interpolation::step
            : mode == "CUBICSPLINE" ? Interpolation::cubic
                                    : Interpolation::linear};
}

SourceClip read_clip(GltfFile& file, const Json& animation, const NodeTree& tree, SourceRig& rig) {
    SourceClip clip{animation.value("name", "")};
    std::map<int, TransformTracks> by_node;
    for (const Json& channel : animation.at("channels")) {
        const Json& target = channel.at("target");
        if (!target.contains("node")) {
            rig.report(Severity::warning, "tracks that animate materials, lights or cameras are ignored", clip.name);
            continue;
        }
        const int node = tree.find_joint(std::to_string(target.at("node").get<std::size_t>()));
        const Sampler sampler =
            read_sampler(file, animation.at("samplers").at(channel.at("sampler").get<std::size_t>()));
        if (node < 0 || sampler.times.empty()) continue;
        const std::string path = target.at("path");
        if (path != "translation" && path != "rotation" && path != "scale" && path != "weights") {
            rig.report(Severity::warning, fmt::format("tracks of the unknown property \"{}\" are ignored", path),
                       clip.name);
        }
        if (path == "translation") by_node[node].translation = sampler.track<glm::vec3>();
        if (path == "rotation") by_node[node].rotation = sampler.track<glm::quat>();
        if (path == "scale") by_node[node].scale = sampler.track<glm::vec3>();
        for (std::size_t morph = 0; path == "weights" && morph < rig.morphs.size(); ++morph) {
            if (rig.morphs[morph].node != node) continue;
            clip.morphs.push_back({static_cast<int>(morph), sampler.track<float>(rig.morphs[morph].index)});
        }
    }
    for (auto& [node, tracks] : by_node) clip.nodes.push_back({node, {std::move(tracks)}});
    clip.fit_to_keys();
    return clip;
}

void read_file_into(GltfFile& file, SourceRig& rig) {
    refuse_unreadable(file.json);
    refuse_past_limits(file.json);
    file.check_buffers();
    const Json animations = std::exchange(file.json["animations"], nullptr);
    const Json originals = prepare_for_assimp(file.json);

    SceneReader reader(file.to_bytes(), file.is_binary() ? ".glb" : ".gltf", rig);
    const aiScene& scene = reader.read();
    const bool root_is_made_up = std::isdigit(static_cast<unsigned char>(*scene.mRootNode->mName.C_Str())) == 0;
    const NodeTree tree(scene, root_is_made_up, rig);
    convert_meshes(scene, tree, Dialect::gltf, rig);
    for (int number = 0; number < static_cast<int>(originals.size()); ++number) {
        const int node = tree.find_joint(std::to_string(number));
        if (node >= 0) restore_node(originals[number], node, number, rig);
    }
    for (const Json& skin : file.json["skins"]) {
        for (const Json& joint : skin.at("joints")) {
            if (const int node = tree.find_joint(joint.dump()); node >= 0) rig.nodes[node].is_bone = true;
        }
    }
    for (const Json& animation : animations) rig.clips.push_back(read_clip(file, animation, tree, rig));
}

}  // namespace

FileSpace read_gltf(std::string bytes, SourceRig& rig) {
    try {
        GltfFile file(std::exchange(bytes, {}), std::filesystem::path(rig.file).parent_path());
        read_file_into(file, rig);
    } catch (const Json::exception& error) {
        const std::string_view reason = error.what();
        throw Error(fmt::format("it is not valid glTF ({})", reason.substr(reason.find(']') + 2)));
    }
    return {};
}

}  // namespace sinew
