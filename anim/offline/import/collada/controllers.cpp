#include "import/collada/controllers.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "import/formats/repair.h"
#include "import/text.h"
#include "sinew/error.h"

namespace sinew::collada {
namespace {

void set(Element element, const char* name, const std::string& value) {
    element.remove_attribute(name);
    element.append_attribute(name).set_value(value.c_str());
}

std::string url_of(Element element) {
    return std::string("#") + element.attribute("id").value();
}

glm::vec3 point_at(const Numbers& positions, std::size_t index) {
    return {positions[index][0], positions[index][1], positions[index][2]};
}

}  // namespace

Controllers::Controllers(Document& document, Scene& scene, SourceRig& rig)
    : document_(document), scene_(scene), rig_(rig), geometries_(document.all("library_geometries", "geometry")) {
    for (const Element geometry : geometries_) {
        const std::string name = to_text(geometry.attribute("name").as_string(geometry.attribute("id").value()));
        set(geometry, "name", std::to_string(geometry_names_.size()));
        geometry_names_.push_back(name);
    }
    // Blender instances the base geometry and not its morph, so a morph goes with its geometry wherever that is.
    const std::vector<Element> controllers = document.all("library_controllers", "controller");
    Element ignored;
    for (const Element controller : controllers) {
        const Element geometry = geometry_behind(controller.child("morph").attribute("source").value(), ignored);
        if (!geometry || !morph_elements_.emplace(geometry, controller.child("morph")).second) continue;
        const Element targets = controller.child("morph").child("targets");
        Morph& morph = scene.morphs[geometry] = {document.input(targets, "MORPH_WEIGHT")};
        for (const std::string& id : names_in(document.input(targets, "MORPH_TARGET"))) {
            morph.targets.push_back(document.find(id, "geometry"));
            if (!morph.targets.back())
                throw Error(fmt::format("its morph target \"{}\" is not in the file", to_text(id)));
        }
        add_position_indices(geometry);
    }

    for (const Element node : document.nodes) {
        for (const Element instance : node.children("instance_controller")) {
            Element skin;
            const Element geometry = geometry_behind(instance.attribute("url").value(), skin);
            if (!geometry) continue;
            if (skin) set(skin, "source", url_of(geometry));
            set(instance, "url", url_of(skin ? skin.parent() : geometry));
        }
    }
    // Assimp passes over an element that it does not know.
    for (Element controller : controllers) {
        if (!document.find(controller.child("skin").attribute("source").value(), "geometry"))
            controller.set_name("hidden");
    }
}

Element Controllers::geometry_behind(std::string_view url, Element& out_skin) const {
    constexpr int max_chain = 8;
    for (int link = 0; link < max_chain; ++link) {
        if (const Element geometry = document_.find(url, "geometry")) return geometry;
        const Element controller = document_.find(url, "controller");
        if (controller.child("skin")) out_skin = controller.child("skin");
        url = controller.child(controller.child("skin") ? "skin" : "morph").attribute("source").value();
    }
    return {};
}

Element Controllers::positions_of(Element geometry) const {
    return document_.input(geometry.child("mesh").child("vertices"), "POSITION");
}

/// A morph pairs vertices by their places in the file, which Assimp does not keep. So each position carries its
/// index through Assimp, as the last set of texture coordinates.
void Controllers::add_position_indices(Element geometry) {
    Element mesh = geometry.child("mesh");
    const std::size_t count = document_.numbers(positions_of(geometry)).count();
    std::string indices;
    for (std::size_t index = 0; index < count; ++index) indices += fmt::format("{} 0 ", index);
    const std::string id = fmt::format("sinew-indices-{}", geometry.attribute("name").value());
    const std::string source = fmt::format(
        R"(<source id="{0}"><float_array id="{0}-a" count="{1}">{2}</float_array><technique_common>)"
        R"(<accessor source="#{0}-a" count="{3}" stride="2"><param name="S" type="float"/><param name="T" type="float"/>)"
        "</accessor></technique_common></source>",
        id, 2 * count, indices, count);
    const std::string input =
        fmt::format(R"(<input semantic="TEXCOORD" source="#{}" set="{}"/>)", id, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
    mesh.append_buffer(source.data(), source.size());
    mesh.prepend_move(mesh.last_child());
    mesh.child("vertices").append_buffer(input.data(), input.size());
}

void Controllers::take_position_indices(aiMesh& mesh) {
    const unsigned sets = mesh.GetNumUVChannels();
    if (sets == 0 || !scene_.morphs.contains(geometries_.at(number_in(mesh.mName)))) return;
    const std::unique_ptr<aiVector3D[]> carried(std::exchange(mesh.mTextureCoords[sets - 1], nullptr));
    std::vector<std::size_t>& indices = position_indices_[&mesh];
    for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) indices.push_back(std::llround(carried[vertex].x));
}

/// A name is a sid under the instance's skeletons, but exporters also write ids and names there.
Element Controllers::find_joint(Element instance, const std::string& name, bool is_id) const {
    const auto is_shown = [this](Element node) {
        return scene_.nodes.contains(node) && !scene_.nodes.at(node).uses.empty();
    };
    for (const Element skeleton : instance.children("skeleton")) {
        const Element node = find_under(document_.find(skeleton.text().get(), "node"), "sid", name);
        if (!is_id && is_shown(node)) return node;
    }
    if (const Element node = document_.find(name, "node"); is_shown(node)) return node;
    for (const bool by_name : {true, false}) {
        for (const Element node : document_.nodes) {
            if ((by_name ? scene_.nodes.at(node).name : node.attribute("sid").value()) == name && is_shown(node))
                return node;
        }
    }
    return {};
}

void Controllers::amend(Element node, const aiMesh& source, SourceMesh& mesh) {
    const int number = number_in(source.mName);
    const Element geometry = geometries_.at(number);
    mesh.mesh.name = geometry_names_[number];
    for (const Element instance : node.children("instance_controller")) {
        const Element skin = document_.find(instance.attribute("url").value(), "controller").child("skin");
        if (document_.find(skin.attribute("source").value(), "geometry") != geometry) continue;
        const Element joints = document_.input(skin.child("joints"), "JOINT");
        const std::vector<std::string> names = names_in(joints);
        for (std::size_t bone = 0; bone < std::min(names.size(), mesh.bones.size()); ++bone) {
            const Element joint = find_joint(instance, names[bone], !joints.child("IDREF_array").empty());
            mesh.bones[bone].node = joint ? scene_.nodes.at(joint).uses.front() : -1;
        }
    }
    if (position_indices_.contains(&source)) add_morphs(geometry, source, mesh);
}

void Controllers::add_morphs(Element geometry, const aiMesh& source, SourceMesh& mesh) {
    Morph& morph = scene_.morphs.at(geometry);
    const int node = mesh.holder.node;
    const auto [first, is_new] = morph.first_channels.try_emplace(node, rig_.morphs.size());
    const std::vector<float> weights = document_.numbers(morph.weights).values;
    const bool is_relative = std::string_view(morph_elements_.at(geometry).attribute("method").value()) == "RELATIVE";
    const Numbers base = document_.numbers(positions_of(geometry));
    const std::vector<std::size_t>& indices = position_indices_.at(&source);
    for (int index = 0; index < std::ssize(morph.targets); ++index) {
        const std::string& name = geometry_names_.at(morph.targets[index].attribute("name").as_uint());
        if (is_new) rig_.add_morph({name, node, index, index < std::ssize(weights) ? weights[index] : 0.0f});
        const Numbers moved = document_.numbers(positions_of(morph.targets[index]));
        if (moved.count() != base.count() || std::min(moved.stride, base.stride) < 3) {
            throw Error(fmt::format("its morph target \"{}\" has {}, and its mesh has {}", name,
                                    counted(moved.count(), "position"), base.count()));
        }
        MorphTarget target{name, first->second + index};
        for (std::uint32_t vertex = 0; vertex < indices.size() && indices[vertex] < base.count(); ++vertex) {
            const glm::vec3 offset =
                point_at(moved, indices[vertex]) - (is_relative ? 0.0f : 1.0f) * point_at(base, indices[vertex]);
            if (offset != glm::vec3(0.0f) && is_sane(offset)) target.offsets.push_back({vertex, offset});
        }
        if (!target.offsets.empty()) mesh.mesh.morphs.push_back(std::move(target));
    }
}

}  // namespace sinew::collada
