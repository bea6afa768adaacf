#include <unordered_set>

#include <fmt/core.h>

#include "import/assimp/convert.h"
#include "import/fbx/takes.h"
#include "import/fbx/transform.h"
#include "import/formats/formats.h"
#include "import/text.h"
#include "sinew/error.h"

// Assimp reads the hierarchy, meshes, skin weights and materials. It loses tangents, layers and much of a blend shape,
// and folds pivots wrongly, so transforms, shapes and takes are read here and it is not shown them.
namespace sinew::fbx {
namespace {

bool is_for_assimp(const Record& object) {
    const std::string subkind = object.text(2);
    return !object.name.starts_with("Animation") && object.name != "Constraint" && subkind != "Shape" &&
           !subkind.starts_with("BlendShape");
}

/// Models and geometries are named by their places among the file's objects.
std::string scene_for_assimp(File& file) {
    Record root;
    std::unordered_set<std::string> hidden_ids;
    for (const Record& section : file.root().children) {
        if (section.name == "Takes") continue;
        Record& copy = root.children.emplace_back(Record{section.name, section.values, {}, section.has_list});
        for (const Record& record : section.children) {
            const bool is_object = section.name == "Objects";
            if (is_object && !is_for_assimp(record)) {
                hidden_ids.insert(record.text());
                continue;
            }
            if (section.name == "Connections" &&
                (hidden_ids.contains(record.text(1)) || hidden_ids.contains(record.text(2))))
                continue;
            Record& kept = copy.children.emplace_back(record);
            if (is_object && (record.name == "Model" || record.name == "Geometry") && kept.values.size() > 1)
                kept.values[1] = file.name_value(record.name, std::to_string(&record - section.children.data()));
        }
    }
    return file.encode(root);
}

FileSpace space_of(const Objects& objects) {
    const Record& settings = objects.file.root().child("GlobalSettings");
    const auto axis = [&](const std::string& name, int usual) {
        const double stated = objects.number(settings, name, usual);
        const float sign = objects.number(settings, name + "Sign", 1.0) < 0.0 ? -1.0f : 1.0f;
        return sign * glm::mat3(1.0f)[stated >= 0.0 && stated < 3.0 ? static_cast<int>(stated) : usual];
    };
    FileSpace space{axis("UpAxis", 1), std::nullopt};
    const double centimetres = objects.number(settings, "UnitScaleFactor", 1.0);
    if (centimetres > 1e-9 && centimetres < 1e9) space.unit = static_cast<float>(centimetres / 100.0);
    space.left_handed = glm::dot(glm::cross(axis("CoordAxis", 0), space.up), axis("FrontAxis", 2)) < 0.0f;
    return space;
}

void report_unplayed(const Objects& objects, SourceRig& rig) {
    std::vector<std::string> constraints;
    for (const Record* constraint : objects.all("Constraint")) {
        // A character definition only says which joint is which.
        if (constraint->text(2) != "Character" && objects.number(*constraint, "Active", 1.0) != 0.0)
            constraints.push_back(object_name(*constraint));
    }
    if (!constraints.empty()) {
        rig.report(
            Severity::warning,
            fmt::format("constraints are not played ({}); bake them into keys before exporting", listed(constraints)));
    }
    if (!objects.all("Deformer", "VertexCacheDeformer").empty())
        rig.report(Severity::warning, "vertex caches are not played; export the motion as a skin or as blend shapes");
    if (!objects.all("Geometry", "NurbsSurface").empty())
        rig.report(Severity::warning, "NURBS surfaces are not drawn; convert them to polygons before exporting");
}

/// A group's children are its levels, in order, and it alone decides which of them shows.
void read_visibility(const Objects& objects, std::span<const Record* const> models, SourceRig& rig) {
    for (std::size_t node = 0; node < models.size(); ++node) {
        const Record& model = *models[node];
        const bool is_keyed = std::ranges::any_of(objects.parts_of(model, "AnimationCurveNode"), [&](const auto& link) {
            return link.property == "Visibility" &&
                   std::ranges::any_of(objects.parts_of(*link.object, "AnimationCurve"), [](const auto& curve) {
                       const std::vector<double> keys = curve.object->child("KeyValueFloat").numbers();
                       return std::ranges::any_of(keys, [](double key) { return key > 0.0; });
                   });
        });
        const int parent = rig.nodes[node].parent;
        if (parent >= 0 && models[parent]->text(2) == "LodGroup") {
            const std::vector<Objects::Link> levels = objects.parts_of(*models[parent], "Model");
            rig.nodes[node].detail =
                static_cast<int>(std::ranges::find(levels, &model, &Objects::Link::object) - levels.begin());
        } else {
            rig.nodes[node].is_hidden = !is_keyed && objects.number(model, "Visibility", 1.0) == 0.0;
        }
    }
}

FileSpace read(std::string_view bytes, SourceRig& rig) {
    File file(bytes);
    const Objects objects(file);
    const auto numbered = [&all = file.root().child("Objects").children](const aiString& name) -> const Record& {
        const int number = number_in(name);
        if (number < 0 || number >= std::ssize(all)) throw Error("Assimp made an object that the file does not have");
        return all[number];
    };
    SceneReader reader(scene_for_assimp(file), ".fbx", rig);
    const aiScene& scene = reader.read();
    const NodeTree tree(scene, true, rig);

    std::vector<const Record*> models;
    for (SourceNode& node : rig.nodes) {
        const Record& model = *models.emplace_back(&numbered(tree.origin(static_cast<int>(models.size())).mName));
        node.name = object_name(model);
        node.rest = LocalTransform(objects, model).composed();
        const double inherit = objects.number(model, "InheritType");
        node.inherit = inherit == 0.0   ? Inherit::after_rotation
                       : inherit == 2.0 ? Inherit::compensated
                                        : Inherit::whole;
    }
    read_visibility(objects, models, rig);
    Deformers deformers(objects, models, rig);
    const auto amend = [&](const aiMesh& source, SourceMesh& mesh) {
        deformers.amend(numbered(source.mName), source, mesh);
    };
    convert_meshes(scene, tree, {.amend = amend}, rig);
    read_takes(objects, models, deformers.channels, rig);
    report_unplayed(objects, rig);
    return space_of(objects);
}

}  // namespace
}  // namespace sinew::fbx

sinew::FileSpace sinew::read_fbx(std::string_view bytes, SourceRig& rig) {
    return fbx::read(bytes, rig);
}
