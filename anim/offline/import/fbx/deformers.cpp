#include "import/fbx/deformers.h"

#include <algorithm>

#include <fmt/core.h>

#include "import/fbx/transform.h"
#include "import/formats/repair.h"
#include "sinew/error.h"

namespace sinew::fbx {

/// Deformers address a geometry's control points. Assimp makes a mesh for each material, in the order in which they
/// first appear, with a vertex for each corner of its polygons.
class Deformers::ControlPoints {
public:
    ControlPoints(const Record& geometry, std::size_t part, std::size_t vertex_count) {
        const std::vector<double> corners = geometry.child("PolygonVertexIndex").numbers();
        is_split = corners.size() != vertex_count;
        std::vector<double> materials = geometry.child("LayerElementMaterial").child("Materials").numbers();
        materials.resize(corners.size());
        std::vector<double> in_order;
        for (std::size_t corner = 0, polygon = 0; corner < corners.size(); ++corner) {
            const double material = materials[polygon];
            if (in_order.size() <= part && std::ranges::count(in_order, material) == 0) in_order.push_back(material);
            // A polygon's last corner is stored as its complement.
            const bool is_last = corners[corner] < 0.0;
            if (!is_split || (part < in_order.size() && material == in_order[part])) {
                uses_.emplace_back(is_last ? -1.0 - corners[corner] : corners[corner],
                                   static_cast<std::uint32_t>(uses_.size()));
            }
            if (is_last) ++polygon;
        }
        if (uses_.size() != vertex_count) throw Error("the polygons of a deformed mesh do not match its materials");
        std::ranges::sort(uses_);
    }

    template <class Visit>
    void for_each_vertex(double point, const Visit& visit) const {
        for (auto use = std::ranges::lower_bound(uses_, point, {}, &Use::first);
             use != uses_.end() && use->first == point; ++use)
            visit(use->second);
    }

    bool is_split = false;  ///< Among several materials.

private:
    using Use = std::pair<double, std::uint32_t>;

    std::vector<Use> uses_;
};

namespace {

glm::vec3 vector_at(const std::vector<double>& numbers, std::size_t index) {
    if (3 * index + 3 > numbers.size()) return glm::vec3(0.0f);
    return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

/// Adds `scale` times `more` to `offsets`.
void add_offsets(std::vector<MorphOffset>& offsets, const std::vector<MorphOffset>& more, float scale) {
    std::map<std::uint32_t, MorphOffset> sums;
    for (const MorphOffset& offset : offsets) sums[offset.vertex] = offset;
    for (const MorphOffset& offset : more) {
        MorphOffset& sum = sums[offset.vertex];
        sum = {offset.vertex, sum.position + scale * offset.position, sum.normal + scale * offset.normal};
    }
    offsets.clear();
    for (const auto& [vertex, sum] : sums) offsets.push_back(sum);
}

}  // namespace

float ShapeChannel::weight(std::size_t shape, float percent) const noexcept {
    if (shape + 1 == percents.size()) return percent / percents.back();
    // The mesh itself is the shape at 0. Past either end, the nearest two shapes run on.
    std::vector<float> stops = percents;
    stops.insert(std::ranges::upper_bound(stops, 0.0f), 0.0f);
    const auto above = std::upper_bound(stops.begin() + 1, stops.end() - 1, percent);
    if (*above == above[-1]) return 0.0f;
    const float share = (percent - above[-1]) / (*above - above[-1]);
    return percents[shape] == *above ? share : percents[shape] == above[-1] ? 1.0f - share : 0.0f;
}

void Deformers::amend(const Record& geometry, const aiMesh& source, SourceMesh& mesh) {
    mesh.mesh.name = object_name(geometry);
    mesh.holder.node_from_mesh = geometric_transform(objects_, *models_[mesh.holder.node]);
    const std::size_t part = parts_seen_[{mesh.holder.node, &geometry}]++;
    if (objects_.parts_of(geometry, "Deformer").empty()) return;

    const ControlPoints points(geometry, part, source.mNumVertices);
    // Of several skins, Assimp takes the last.
    if (const auto skins = objects_.parts_of(geometry, "Deformer", "Skin"); !skins.empty())
        add_skin(*skins.back().object, source, points, mesh);
    for (const Objects::Link& deformer : objects_.parts_of(geometry, "Deformer", "BlendShape")) {
        for (const Objects::Link& channel : objects_.parts_of(*deformer.object, "Deformer", "BlendShapeChannel"))
            add_shapes(*channel.object, points, mesh);
    }
}

void Deformers::add_skin(const Record& skin, const aiMesh& source, const ControlPoints& points,
                         SourceMesh& mesh) const {
    std::map<const Record*, const Record*> clusters;
    for (const Objects::Link& cluster : objects_.parts_of(skin, "Deformer", "Cluster")) {
        for (const Objects::Link& joint : objects_.parts_of(*cluster.object, "Model"))
            clusters.emplace(joint.object, cluster.object);
    }
    for (SourceBone& bone : mesh.bones) {
        const auto cluster = bone.node < 0 ? clusters.end() : clusters.find(models_[bone.node]);
        if (cluster == clusters.end()) continue;
        // Assimp 6 works this out from where the mesh stands now, which need not be where it was bound.
        const std::vector<double> columns = cluster->second->child("Transform").numbers();
        for (std::size_t at = 0; at < columns.size() && columns.size() == 16; ++at) {
            if (at % 4 < 3)
                bone.node_from_mesh.rows[at % 4][static_cast<int>(at / 4)] = static_cast<float>(columns[at]);
        }
        bone.node_from_mesh = bone.node_from_mesh * mesh.holder.node_from_mesh;
    }

    const std::string kind = skin.child("SkinningType").text();
    if (kind != "DualQuaternion" && kind != "Blend") return;
    std::vector<float> shares(source.mNumVertices, kind == "Blend" ? 0.0f : 1.0f);
    const std::vector<double> painted = skin.child("Indexes").numbers();
    const std::vector<double> amounts = skin.child("BlendWeights").numbers();
    for (std::size_t at = 0; at < std::min(painted.size(), amounts.size()); ++at) {
        const float share = amounts[at] > 0.0 ? std::min(static_cast<float>(amounts[at]), 1.0f) : 0.0f;
        points.for_each_vertex(painted[at], [&](std::uint32_t vertex) { shares[vertex] = share; });
    }
    if (std::ranges::any_of(shares, [](float share) { return share > 0.0f; }))
        mesh.mesh.dual_quaternion_shares = std::move(shares);
}

void Deformers::add_shapes(const Record& record, const ControlPoints& points, SourceMesh& mesh) {
    const std::vector<Objects::Link> links = objects_.parts_of(record, "Geometry", "Shape");
    if (links.empty()) return;
    // Blender puts a weight for each vertex of its one shape where others put a percentage for each shape.
    const std::vector<double> full_weights = record.child("FullWeights").numbers();
    const bool is_by_vertex = links.size() == 1 && full_weights.size() > 1;
    std::multimap<float, const Record*> shapes;
    for (std::size_t index = 0; index < links.size(); ++index) {
        const float percent =
            !is_by_vertex && index < full_weights.size() ? static_cast<float>(full_weights[index]) : 100.0f;
        shapes.emplace(is_sane(percent) && percent != 0.0f ? percent : 100.0f, links[index].object);
    }

    const int node = mesh.holder.node;
    auto channel = std::ranges::find_if(
        channels, [&](const ShapeChannel& known) { return known.record == &record && known.node == node; });
    if (channel == channels.end()) {
        channel = channels.insert(channel, {&record, node});
        for (const auto& [percent, shape] : shapes) channel->percents.push_back(percent);
        // Character files name a target as Assimp does: after its shape, if the mesh has several materials.
        const std::string name = object_name(points.is_split ? *shapes.rbegin()->second : record);
        const auto rest = static_cast<float>(objects_.number(record, "DeformPercent"));
        for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
            const auto index = static_cast<int>(std::ranges::count(rig_.morphs, node, &SourceMorph::node));
            channel->morphs.push_back(rig_.add_morph(
                {shape + 1 == shapes.size() ? name : fmt::format("{}@{:g}", name, channel->percents[shape]), node,
                 index,
                 channel->weight(shape,
                                 rest != 0.0f ? rest : static_cast<float>(record.child("DeformPercent").number()))}));
        }
    }

    std::vector<MorphTarget> targets;
    for (const auto& entry : shapes) {
        const Record& shape = *entry.second;
        const std::vector<double> moved = shape.child("Indexes").numbers();
        const std::vector<double> positions = shape.child("Vertices").numbers();
        const std::vector<double> normals = shape.child("Normals").numbers();
        const int morph = channel->morphs[targets.size()];
        MorphTarget& target = targets.emplace_back(MorphTarget{rig_.morphs[morph].name, morph});
        for (std::size_t at = 0; at < moved.size(); ++at) {
            const float scale =
                is_by_vertex && at < full_weights.size() ? static_cast<float>(full_weights[at] / 100.0) : 1.0f;
            const glm::vec3 position = scale * vector_at(positions, at);
            const glm::vec3 normal = scale * vector_at(normals, at);
            if (!is_sane(position) || !is_sane(normal) || (position == glm::vec3(0.0f) && glm::length(normal) < 0.01f))
                continue;
            points.for_each_vertex(moved[at], [&](std::uint32_t vertex) {
                target.offsets.push_back({vertex, position, normal});
            });
        }
    }
    for (std::size_t shape = 0; shape + 1 < targets.size(); ++shape) {
        add_offsets(targets[shape].offsets, targets.back().offsets,
                    -channel->percents[shape] / channel->percents.back());
    }
    for (MorphTarget& target : targets) {
        if (!target.offsets.empty()) mesh.mesh.morphs.push_back(std::move(target));
    }
}

}  // namespace sinew::fbx
