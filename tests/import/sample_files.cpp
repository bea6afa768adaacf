#include "tests/import/sample_files.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <stb_image_write.h>
#include <bit>

#include "import/glb.h"

namespace sinew::test {
namespace {

using Json = nlohmann::json;

std::int64_t ticks(double seconds) {
    return std::llround(seconds * 46186158000.0);
}

std::vector<Affine> pose_at(const Sources& sources, float time, std::vector<float>& channels) {
    std::vector<Transform> pose = sources.skeleton.rest;
    channels = sources.skeleton.rest_channels;
    if (!sources.clips.empty()) sources.clips.back().raw.sample(time, pose, channels);
    return to_model_space(sources.skeleton, pose);
}

std::string collada_animation(const std::string& node, const std::string& times, const std::string& values) {
    return fmt::format(R"(<animation id="{0}-move">
  <source id="{0}-in"><float_array id="{0}-in-a" count="2">{1}</float_array><technique_common>
    <accessor source="#{0}-in-a" count="2" stride="1"><param name="TIME" type="float"/></accessor></technique_common></source>
  <source id="{0}-out"><float_array id="{0}-out-a" count="6">{2}</float_array><technique_common>
    <accessor source="#{0}-out-a" count="2" stride="3">
      <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
    </accessor></technique_common></source>
  <sampler id="{0}-s"><input semantic="INPUT" source="#{0}-in"/><input semantic="OUTPUT" source="#{0}-out"/></sampler>
  <channel source="#{0}-s" target="{0}/place"/>
</animation>
)",
                       node, times, values);
}

}  // namespace

void GltfSample::add(const std::string& list, const std::string& json) {
    entries_.emplace_back(list, json);
}

int GltfSample::count(const std::string& list) const {
    return static_cast<int>(std::ranges::count(entries_, list, &std::pair<std::string, std::string>::first));
}

int GltfSample::node(const std::string& json) {
    add("nodes", json);
    return count("nodes") - 1;
}

int GltfSample::accessor(const void* bytes, std::size_t size, int component_type, std::size_t elements,
                         const std::string& type, bool is_normalised) {
    const int view = count("bufferViews");
    add("bufferViews", fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", buffer.size(), size));
    add("accessors", fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}","normalized":{}}})",
                                 view, component_type, elements, type, is_normalised));
    buffer.append(static_cast<const char*>(bytes), size);
    return count("accessors") - 1;
}

int GltfSample::unit_bytes(const std::vector<std::uint8_t>& numbers, const std::string& type) {
    return accessor(numbers.data(), numbers.size(), 5121, numbers.size() / (type.back() - '0'), type, true);
}

int GltfSample::floats(const std::vector<float>& numbers, const std::string& type) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    return accessor(numbers.data(), numbers.size() * sizeof(float), 5126, numbers.size() / width, type);
}

int GltfSample::joints(const std::vector<std::uint16_t>& numbers) {
    return accessor(numbers.data(), numbers.size() * sizeof(std::uint16_t), 5123, numbers.size() / 4, "VEC4");
}

int GltfSample::triangle(const std::string& attributes, const std::string& primitive) {
    add("meshes", fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}{}{}}}{}{}}}]}})",
                              floats({1, 2, 3, 2, 2, 3, 1, 3, 3}, "VEC3"), attributes.empty() ? "" : ",", attributes,
                              primitive.empty() ? "" : ",", primitive));
    return count("meshes") - 1;
}

std::string GltfSample::bound_to_first_joint() {
    return fmt::format(R"("JOINTS_0":{},"WEIGHTS_0":{})", joints(std::vector<std::uint16_t>(12)),
                       floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4"));
}

void GltfSample::animate(const std::string& clip, int node, const std::string& path, const std::vector<float>& times,
                         const std::vector<float>& values, const std::string& interpolation) {
    const char* type = path == "rotation" ? "VEC4" : path == "weights" ? "SCALAR" : "VEC3";
    add("tracks", fmt::format(R"(["{}",{{"node":{},"path":"{}"}},{{"input":{},"output":{},"interpolation":"{}"}}])",
                              clip, node, path, floats(times, "SCALAR"), floats(values, type), interpolation));
}

std::string GltfSample::text(const std::string& uri) const {
    Json json = Json::parse(R"({"asset":{"version":"2.0"}})");
    for (const auto& [list, entry] : entries_) {
        const Json parsed = Json::parse(entry);
        if (list != "tracks") {
            json[list].push_back(parsed);
            continue;
        }
        Json& clips = json["animations"];
        if (clips.empty() || clips.back()["name"] != parsed[0]) clips.push_back(Json{{"name", parsed[0]}});
        Json& clip = clips.back();
        clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", parsed[1]}});
        clip["samplers"].push_back(parsed[2]);
    }
    if (!buffer.empty()) json["buffers"][0]["byteLength"] = buffer.size();
    if (!uri.empty()) json["buffers"][0]["uri"] = uri;
    return json.dump(1);
}

std::string GltfSample::glb() const {
    return gltf::make_glb(text(""), buffer);
}

std::string FbxSample::vector(const std::string& name, const glm::vec3& value) {
    return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n", name, value.x, value.y, value.z);
}

std::string FbxSample::option(const std::string& name, int value) {
    return fmt::format("P: \"{}\", \"int\", \"Integer\", \"\",{}\n", name, value);
}

void FbxSample::connect(int from, int to, const std::string& property) {
    connections_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", from, to)
                                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", from, to, property);
}

int FbxSample::node(const std::string& name, int parent, const std::string& properties) {
    objects_ += fmt::format("Model: {}, \"Model::{}\", \"LimbNode\" {{\nVersion: 232\nProperties70: {{\n{}}}\n}}\n",
                            ++last_id_, name, properties);
    connect(last_id_, parent);
    return last_id_;
}

void FbxSample::curve(int curve_node, const std::string& axis, const std::vector<double>& seconds,
                      const std::vector<float>& values) {
    std::vector<std::int64_t> times(seconds.size());
    std::ranges::transform(seconds, times.begin(), ticks);
    objects_ += fmt::format(
        "AnimationCurve: {0}, \"AnimCurve::\", \"\" {{\nKeyTime: *{1} {{\na: {2}\n}}\nKeyValueFloat: *{1} {{\na: "
        "{3}\n}}\n{4}}}\n",
        ++last_id_, times.size(), fmt::join(times, ","), fmt::join(values, ","), curve_records);
    connect(last_id_, curve_node, "d|" + axis);
}

void FbxSample::animate(int node, const std::string& property, const std::vector<double>& seconds,
                        const std::vector<glm::vec3>& values, const std::string& axes) {
    const int curve_node = ++last_id_;
    objects_ += fmt::format("AnimationCurveNode: {}, \"AnimCurveNode::T\", \"\" {{\n}}\n", curve_node);
    connect(curve_node, layer_);
    connect(curve_node, node, property);
    for (const char axis : axes) {
        std::vector<float> numbers(values.size());
        std::ranges::transform(values, numbers.begin(), [axis](const glm::vec3& value) { return value[axis - 'X']; });
        curve(curve_node, {axis}, seconds, numbers);
    }
}

int FbxSample::object(const std::string& kind, const std::string& type, const std::string& records, int owner) {
    objects_ += fmt::format("{0}: {1}, \"{0}::more\", \"{2}\" {{\n{3}}}\n", kind, ++last_id_, type, records);
    connect(last_id_, owner);
    return last_id_;
}

void FbxSample::start_layer(const std::string& properties) {
    layer_ = object("AnimationLayer", "", "Properties70: {\n" + properties + "}\n", 1);
}

void FbxSample::set_tangents(std::uint32_t flags, float slope_out, float next_slope_in, std::uint32_t handle_lengths) {
    curve_records = fmt::format(
        "KeyAttrFlags: *1 {{\na: {}\n}}\nKeyAttrDataFloat: *4 {{\na: {},{},{},0\n}}\nKeyAttrRefCount: *1 {{\na: "
        "9\n}}\n",
        flags, std::bit_cast<std::int32_t>(slope_out), std::bit_cast<std::int32_t>(next_slope_in), handle_lengths);
}

int FbxSample::skin(int geometry, int joint, const std::string& more_records) {
    const int skin = object("Deformer", "Skin", more_records, geometry);
    const std::string identity = " *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n";
    connect(joint, object("Deformer", "Cluster",
                          "Indexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\nTransform:" + identity +
                              "TransformLink:" + identity,
                          skin));
    return skin;
}

void FbxSample::material(int node, const std::string& colour_map, const std::string& opacity_map) {
    const int material = ++last_id_;
    objects_ += fmt::format("Material: {}, \"Material::skin\", \"\" {{\nShadingModel: \"phong\"\n}}\n", material);
    connect(material, node);
    for (const auto& [file, property] :
         {std::pair(colour_map, "DiffuseColor"), std::pair(opacity_map, "TransparentColor")}) {
        if (file.empty()) continue;
        objects_ +=
            fmt::format("Texture: {}, \"Texture::map\", \"\" {{\nRelativeFilename: \"{}\"\n}}\n", ++last_id_, file);
        connect(last_id_, material, property);
    }
}

int FbxSample::triangle(int node, const std::string& more_records) {
    objects_ += fmt::format(
        "Geometry: {}, \"Geometry::\", \"Mesh\" {{\nVertices: *9 {{\na: 0,0,0,100,0,0,0,100,0\n}}\n"
        "PolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n"
        "LayerElementMaterial: 0 {{\nMappingInformationType: \"AllSame\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {{\na: 0\n}}\n}}\n"
        "Layer: 0 {{\nLayerElement: {{\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}}\n}}\n{}}}\n",
        ++last_id_, more_records);
    connect(last_id_, node);
    return last_id_;
}

int FbxSample::lifting_shape(int geometry, const std::string& name, std::optional<int> still_percent,
                             const std::string& channel_records) {
    const int first = last_id_ + 1;
    last_id_ += 4;
    objects_ += fmt::format(
        "Deformer: {1}, \"Deformer::shapes\", \"BlendShape\" {{\nVersion: 100\n}}\n"
        "Deformer: {2}, \"SubDeformer::{0}\", \"BlendShapeChannel\" {{\nDeformPercent: {5}\n{6}}}\n"
        "Geometry: {3}, \"Geometry::{0}\", \"Shape\" {{\nIndexes: *1 {{\na: 0\n}}\nVertices: *3 {{\na: "
        "0,100,0\n}}\n}}\n"
        "AnimationCurveNode: {4}, \"AnimCurveNode::DeformPercent\", \"\" {{\n}}\n",
        name, first, first + 1, first + 2, first + 3, still_percent.value_or(0), channel_records);
    connect(first, geometry);
    connect(first + 1, first);
    connect(first + 2, first + 1);
    if (still_percent) return first + 1;
    connect(first + 3, layer_);
    connect(first + 3, first + 1, "DeformPercent");
    curve(first + 3, "DeformPercent", {0.0, 1.0}, {0.0f, 100.0f});
    return first + 1;
}

std::string FbxSample::text(double start, double stop) const {
    return fmt::format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n"
        "GlobalSettings: {{\nVersion: 1000\nProperties70: {{\n{}{}}}\n}}\n"
        "Objects: {{\nAnimationStack: 1, \"AnimStack::Take 001\", \"\" {{\nProperties70: {{\n"
        "P: \"LocalStart\", \"KTime\", \"Time\", \"\",{}\nP: \"LocalStop\", \"KTime\", \"Time\", \"\",{}\n}}\n}}\n"
        "AnimationLayer: 2, \"AnimLayer::Base\", \"\" {{\n}}\n{}}}\nConnections: {{\nC: \"OO\",2,1\n{}}}\n",
        option("TimeMode", 6), settings, ticks(start), ticks(stop), objects_, connections_);
}

std::string collada_sample() {
    return R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="decimeter" meter="0.1"/><up_axis>Z_UP</up_axis></asset>
<library_animations>
)" + collada_animation("a", "0.5 2.5", "0 0 10 0 0 20") +
           collada_animation("b", "0.5 1.5", "10 0 0 20 0 0") +
           R"(</library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="a" name="Hips" type="JOINT"><translate sid="place">0 0 10</translate>
    <node id="b" name="Hand" type="JOINT"><translate sid="place">10 0 0</translate></node>
  </node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
)";
}

std::string bvh_sample(const std::vector<std::string>& names, const std::string& offset,
                       const std::string& frame_time) {
    std::string text = "HIERARCHY\nROOT " + names.front() +
                       "\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
    std::string angles = " 0 0 0";
    for (std::size_t joint = 1; joint < names.size(); ++joint) {
        text +=
            fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n", names[joint], offset);
        angles += " 0 0 0";
    }
    text += "End Site\n{\nOFFSET " + offset + "\n}\n";
    for (std::size_t joint = 0; joint < names.size(); ++joint) text += "}\n";
    return text + fmt::format("MOTION\nFrames: 3\nFrame Time: {0}\n0 0 0{1}\n1 0 0{1}\n2 0 0{1}\n", frame_time, angles);
}

std::string png_sample(std::uint8_t grey, int width, int height) {
    const std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) * height, grey);
    std::string bytes;
    const auto append = [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    };
    stbi_write_png_to_func(append, &bytes, width, height, 1, pixels.data(), 0);
    return bytes;
}

Sources load(const std::vector<std::filesystem::path>& paths, const SpaceOverrides& space) {
    return load_sources(paths, {space});
}

glm::vec3 joint_at(const Sources& sources, const std::string& joint, float time) {
    std::vector<float> channels;
    return pose_at(sources, time, channels).at(sources.skeleton.find_joint(joint)).translation();
}

std::vector<glm::vec3> vertices_at(const Sources& sources, float time) {
    std::vector<float> channels;
    const std::vector<Affine> pose = pose_at(sources, time, channels);
    std::vector<glm::vec3> positions;
    for (Mesh mesh : sources.model->meshes) {
        for (const MorphTarget& morph : mesh.morphs) {
            for (const MorphOffset& offset : morph.offsets)
                mesh.vertices[offset.vertex].position += channels[morph.channel] * offset.position;
        }
        for (const Vertex& vertex : mesh.vertices) {
            glm::vec3& sum = positions.emplace_back(0.0f);
            for (int rank = 0; rank < 4; ++rank) {
                const SkinSlot& slot = sources.model->skin[vertex.slots[rank]];
                sum += vertex.weights[rank] * transform_point(pose[slot.joint] * slot.joint_from_bind, vertex.position);
            }
        }
    }
    return positions;
}

std::string told(const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& problem : problems) text += to_string(problem) + "\n";
    return text;
}

}  // namespace sinew::test
