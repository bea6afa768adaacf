#include "import/gltf/plain_scene.h"

#include <cmath>
#include <cstdint>
#include <set>

#include "sinew/error.h"

namespace sinew::gltf {
namespace {

class PlainScene {
public:
    explicit PlainScene(File& file) : file_(file) {
        for (const auto& [key, value] : file.json.items()) {
            constexpr std::array left_out{"accessors", "bufferViews", "buffers", "animations", "images", "textures"};
            if (std::ranges::count(left_out, key) == 0) json_[key] = value;
        }
    }

    std::string make() && {
        for (Json& mesh : json_["meshes"]) {
            for (Json& primitive : mesh.at("primitives")) rewrite_primitive(primitive);
        }
        for (Json& skin : json_["skins"]) rewrite_skin(skin);
        for (std::size_t index = 0; index < json_["materials"].size(); ++index)
            json_["materials"][index] = {{"name", std::to_string(index)}};
        number_nodes();
        if (json_["scenes"].empty()) add_default_scene();
        if (!json_.contains("scene")) json_["scene"] = 0;
        if (!buffer_.empty()) json_["buffers"].push_back({{"byteLength", buffer_.size()}});
        for (auto entry = json_.begin(); entry != json_.end();)
            entry = entry->is_null() ? json_.erase(entry) : std::next(entry);
        return make_glb(json_.dump(), buffer_);
    }

private:
    std::size_t add(const char* list, Json entry) {
        json_[list].push_back(std::move(entry));
        return json_[list].size() - 1;
    }

    std::size_t add_view(std::string_view bytes) {
        buffer_.append(padding_after(buffer_.size()), '\0');
        const std::size_t offset = buffer_.size();
        buffer_ += bytes;
        return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
    }

    template <class Number>
    std::size_t add_numbers(const std::vector<double>& numbers) {
        std::vector<Number> stored;
        stored.reserve(numbers.size());
        for (const double number : numbers) {
            stored.push_back(std::is_integral_v<Number> ? static_cast<Number>(std::llround(number))
                                                        : static_cast<Number>(number));
        }
        return add_view({reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(Number)});
    }

    /// Replaces the number of one of the file's accessors by that of its plain copy.
    void rewrite(Json& accessor, int type, bool is_normalised = false) {
        const std::size_t index = accessor;
        const auto [copy, is_new] = copies_.try_emplace({index, type});
        if (is_new) {
            const Json& original = file_.json.at("accessors").at(index);
            const std::vector<double> numbers = file_.numbers(index, is_normalised);
            const std::size_t view = type == float_type   ? add_numbers<float>(numbers)
                                     : type == short_type ? add_numbers<std::uint16_t>(numbers)
                                                          : add_numbers<std::uint32_t>(numbers);
            copy->second = add("accessors", {{"bufferView", view},
                                             {"componentType", type},
                                             {"count", original.at("count")},
                                             {"type", original.at("type")}});
        }
        accessor = copy->second;
    }

    /// Assimp unpacks Draco itself, into accessors that have no view.
    void keep(Json& accessor) {
        Json copy = file_.json.at("accessors").at(accessor.get<std::size_t>());
        copy.erase("bufferView");
        accessor = add("accessors", std::move(copy));
    }

    void rewrite_primitive(Json& primitive) {
        const Json::json_pointer draco("/extensions/KHR_draco_mesh_compression");
        const Json packed = primitive.value(draco / "attributes", Json::object());
        if (!packed.empty()) primitive[draco]["bufferView"] = add_view(file_.view(primitive[draco].at("bufferView")));
        for (const auto& [name, accessor] : primitive.at("attributes").items()) {
            if (packed.contains(name)) {
                const bool must_be_float =
                    !name.starts_with("JOINTS_") && !name.starts_with("COLOR_") && name[0] != '_';
                if (must_be_float &&
                    file_.json.at("accessors").at(accessor.get<std::size_t>()).at("componentType") != float_type)
                    throw Error("its Draco meshes hold " + name +
                                " as integers, which Assimp misreads; export it without Draco");
                keep(accessor);
            } else {
                rewrite(accessor, name.starts_with("JOINTS_") ? short_type : float_type,
                        name.starts_with("WEIGHTS_") || name.starts_with("COLOR_"));
            }
        }
        if (primitive.contains("indices"))
            packed.empty() ? rewrite(primitive["indices"], integer_type) : keep(primitive["indices"]);
        if (!primitive.contains("targets")) return;
        for (Json& target : primitive["targets"]) {
            target.erase("TANGENT");
            for (Json& accessor : target) rewrite(accessor, float_type);
        }
    }

    void rewrite_skin(Json& skin) {
        if (skin.contains("inverseBindMatrices")) return rewrite(skin["inverseBindMatrices"], float_type);
        // The format's default, on which Assimp crashes.
        const std::size_t count = skin.at("joints").size();
        std::vector<double> identities(16 * count);
        for (std::size_t at = 0; at < identities.size(); ++at) identities[at] = at % 16 % 5 == 0 ? 1.0 : 0.0;
        skin["inverseBindMatrices"] = add("accessors", {{"bufferView", add_numbers<float>(identities)},
                                                        {"componentType", float_type},
                                                        {"count", count},
                                                        {"type", "MAT4"}});
    }

    void number_nodes() {
        std::set<std::size_t> used_meshes;
        for (std::size_t index = 0; index < json_["nodes"].size(); ++index) {
            Json& node = json_["nodes"][index];
            node["name"] = std::to_string(index);
            if (!node.contains("mesh")) continue;
            // Assimp keeps a skin in its mesh, so nodes may not share a mesh that any skin binds.
            const std::size_t mesh = node["mesh"];
            if (!used_meshes.insert(mesh).second && !json_["skins"].empty())
                node["mesh"] = add("meshes", json_["meshes"].at(mesh));
        }
    }

    void add_default_scene() {
        std::set<std::size_t> roots;
        for (std::size_t node = 0; node < json_["nodes"].size(); ++node) roots.insert(node);
        for (const Json& node : json_["nodes"]) {
            for (const Json& child : node.value("children", Json::array())) roots.erase(child.get<std::size_t>());
        }
        json_["scene"] = add("scenes", {{"nodes", roots}});
    }

    File& file_;
    Json json_;
    std::string buffer_;
    std::map<std::pair<std::size_t, int>, std::size_t> copies_;  ///< By the file's accessor and the type wanted.
};

}  // namespace

std::string plain_scene(File& file) {
    return PlainScene(file).make();
}

}  // namespace sinew::gltf
