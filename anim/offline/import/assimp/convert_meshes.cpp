#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "import/assimp/convert.h"
#include "import/formats/mesh_tools.h"
#include "import/formats/repair.h"
#include "sinew/error.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

std::uint8_t to_byte(float value, bool is_linear) {
    value = value > 0.0f ? std::min(value, 1.0f) : 0.0f;
    if (is_linear) value = glm::convertLinearToSRGB(glm::vec3(value)).x;
    return static_cast<std::uint8_t>(std::lround(value * 255.0f));
}

/// Which of a file's sets of UVs a material's meshes keep.
struct UvSets {
    int first = 0;
    TextureMap first_placement;  ///< The colour's, which goes into the vertices.
    std::optional<int> second;
};

/// Restates each map's placement on the two sets that are kept.
UvSets share_uv_sets(SourceMaterial& material, SourceRig& rig) {
    const SourceMap* colour = material.find(MapUse::colour);
    UvSets sets = colour ? UvSets{colour->uv_set, colour->placement} : UvSets{};
    const TextureMap& first = sets.first_placement;
    const bool can_undo = first.rotation == 0.0f && first.scale.x != 0.0f && first.scale.y != 0.0f;
    for (SourceMap& map : material.maps) {
        TextureMap& own = map.placement;
        if (map.uv_set == sets.first && own == first) {
            own = {};
        } else if (map.uv_set == sets.first && can_undo) {
            own.scale /= first.scale;
            own.offset = own.place(-first.offset);
        } else {
            own.uses_second_uvs = true;
            if (!sets.second) sets.second = map.uv_set;
            if (sets.second == map.uv_set) continue;
            rig.report(Severity::warning,
                       fmt::format(R"("{}" uses more than two sets of UVs, so "{}" takes the second)",
                                   material.material.name, map.picture.name));
        }
    }
    return sets;
}

class MeshConverter {
public:
    MeshConverter(const aiScene& scene, const NodeTree& tree, const MeshDialect& dialect, SourceRig& rig)
        : scene_(scene), tree_(tree), dialect_(dialect), rig_(rig) {
        for (SourceMaterial& material : rig.materials) uv_sets_.push_back(share_uv_sets(material, rig));
    }

    void convert(const aiMesh& source, int node) {
        SourceMesh result{.holder = {node}};
        Mesh& mesh = result.mesh;
        mesh.name = to_string(source.mName);
        mesh.material = static_cast<int>(source.mMaterialIndex);
        mesh.indices = triangles(source);
        if (mesh.indices.empty() || source.mVertices == nullptr || source.mMaterialIndex >= scene_.mNumMaterials)
            return;

        mesh.vertices.resize(source.mNumVertices);
        for (unsigned index = 0; index < source.mNumVertices; ++index) {
            mesh.vertices[index].position = to_glm(source.mVertices[index]);
            mesh.vertices[index].normal = source.HasNormals() ? to_glm(source.mNormals[index]) : glm::vec3(0.0f);
        }
        convert_uvs(source, mesh);
        convert_tangents(source, mesh);
        convert_colours(source, mesh);
        convert_morphs(source, node, mesh);
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            result.bones.push_back({tree_.find_joint(to_string(bone->mName)), to_affine(bone->mOffsetMatrix)});
        }
        if (dialect_.amend) dialect_.amend(source, result);
        set_weights(result, convert_weights(source, result));
        rig_.meshes.push_back(std::move(result));
    }

private:
    static std::vector<std::uint32_t> triangles(const aiMesh& source) {
        std::vector<std::uint32_t> indices;
        indices.reserve(std::size_t{3} * source.mNumFaces);
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            if (face.mNumIndices == 3) indices.insert(indices.end(), face.mIndices, face.mIndices + 3);
        }
        if (std::any_of(indices.begin(), indices.end(), [&](unsigned index) { return index >= source.mNumVertices; })) {
            throw Error(fmt::format("the mesh \"{}\" uses a vertex that it does not have", to_string(source.mName)));
        }
        return indices;
    }

    static std::vector<glm::vec2> uvs_of(const aiMesh& source, int set, const TextureMap& placement) {
        std::vector<glm::vec2> uvs(source.mNumVertices, glm::vec2(0.0f));
        if (set < 0 || !source.HasTextureCoords(set)) set = 0;
        for (unsigned index = 0; index < source.mNumVertices && source.HasTextureCoords(set); ++index) {
            const aiVector3D& uv = source.mTextureCoords[set][index];
            const glm::vec2 placed = placement.place({uv.x, 1.0f - uv.y});
            if (is_sane(glm::vec3(placed, 0.0f))) uvs[index] = placed;
        }
        return uvs;
    }

    void convert_uvs(const aiMesh& source, Mesh& mesh) const {
        const UvSets& sets = uv_sets_[mesh.material];
        const std::vector<glm::vec2> uvs = uvs_of(source, sets.first, sets.first_placement);
        for (std::size_t index = 0; index < uvs.size(); ++index) mesh.vertices[index].uv = uvs[index];
        if (sets.second) mesh.second_uvs = uvs_of(source, *sets.second, {});
    }

    /// Other formats' tangents follow no one convention, so they are worked out again.
    void convert_tangents(const aiMesh& source, Mesh& mesh) const {
        if (!dialect_.is_gltf || !source.HasTangentsAndBitangents()) return;
        if (!rig_.materials[mesh.material].find(MapUse::normal)) return;
        for (unsigned index = 0; index < source.mNumVertices; ++index) {
            const glm::vec3 along = to_glm(source.mTangents[index]);
            const float side =
                glm::dot(glm::cross(mesh.vertices[index].normal, along), to_glm(source.mBitangents[index]));
            mesh.tangents.emplace_back(is_sane(along) ? along : left_axis, side < 0.0f ? -1.0f : 1.0f);
        }
    }

    /// Only glTF says that colours tint a texture; elsewhere, on a textured mesh, they are masks for some shader.
    void convert_colours(const aiMesh& source, Mesh& mesh) const {
        const bool is_gltf = dialect_.is_gltf;
        if (!source.HasVertexColors(0) || (!is_gltf && rig_.materials[mesh.material].find(MapUse::colour))) return;
        const std::span colours(source.mColors[0], source.mNumVertices);
        if (!is_gltf && std::all_of(colours.begin(), colours.end(), [](const aiColor4D& c) { return c.IsBlack(); }))
            return;
        // Assimp leaves alpha at 0 when the file has only three components.
        const bool has_alpha = is_gltf && std::ranges::any_of(colours, [](const aiColor4D& c) { return c.a > 0.0f; });
        for (std::size_t index = 0; index < colours.size(); ++index) {
            const aiColor4D& colour = colours[index];
            mesh.vertices[index].colour = {to_byte(colour.r, is_gltf), to_byte(colour.g, is_gltf),
                                           to_byte(colour.b, is_gltf), to_byte(has_alpha ? colour.a : 1.0f, false)};
        }
    }

    void convert_morphs(const aiMesh& source, int node, Mesh& mesh) {
        for (int index = 0; index < static_cast<int>(source.mNumAnimMeshes); ++index) {
            const aiAnimMesh& target = *source.mAnimMeshes[index];
            const std::string name = to_string(target.mName);
            const int channel = morph_channel({name, node, index, target.mWeight});
            MorphTarget morph{name, channel, morph_offsets(source, target)};
            if (!morph.offsets.empty()) mesh.morphs.push_back(std::move(morph));
        }
    }

    static std::vector<MorphOffset> morph_offsets(const aiMesh& source, const aiAnimMesh& target) {
        std::vector<MorphOffset> offsets;
        if (target.mVertices == nullptr || target.mNumVertices != source.mNumVertices) return offsets;
        const float base = source.mMethod == aiMorphingMethod_MORPH_RELATIVE ? 0.0f : 1.0f;
        const bool has_normals = target.mNormals != nullptr && source.HasNormals();
        for (unsigned index = 0; index < source.mNumVertices; ++index) {
            MorphOffset offset{index, to_glm(target.mVertices[index]) - base * to_glm(source.mVertices[index])};
            if (has_normals) offset.normal = to_glm(target.mNormals[index]) - base * to_glm(source.mNormals[index]);
            if (offset.position == glm::vec3(0.0f) && glm::length(offset.normal) < 0.01f) continue;
            if (is_sane(offset.position) && is_sane(offset.normal)) offsets.push_back(offset);
        }
        return offsets;
    }

    int morph_channel(const SourceMorph& morph) {
        const auto found = std::ranges::find_if(rig_.morphs, [&morph](const SourceMorph& known) {
            return known.node == morph.node && known.index == morph.index;
        });
        return found == rig_.morphs.end() ? rig_.add_morph(morph) : static_cast<int>(found - rig_.morphs.begin());
    }

    /// Drops the bones that have no node.
    std::vector<VertexWeight> convert_weights(const aiMesh& source, SourceMesh& result) {
        std::vector<VertexWeight> weights;
        const std::vector<SourceBone> bones = std::exchange(result.bones, {});
        for (std::size_t index = 0; index < bones.size(); ++index) {
            const aiBone& bone = *source.mBones[index];
            if (bones[index].node < 0) {
                rig_.report(Severity::warning, fmt::format("the skin names a joint, \"{}\", that is not in the scene",
                                                           to_string(bone.mName)));
                continue;
            }
            rig_.nodes[bones[index].node].is_bone = true;
            for (const aiVertexWeight& entry : std::span(bone.mWeights, bone.mWeights ? bone.mNumWeights : 0)) {
                weights.push_back({entry.mVertexId, {static_cast<int>(result.bones.size()), entry.mWeight}});
            }
            result.bones.push_back(bones[index]);
        }
        return weights;
    }

    const aiScene& scene_;
    const NodeTree& tree_;
    const MeshDialect& dialect_;
    SourceRig& rig_;
    std::vector<UvSets> uv_sets_;  ///< By material.
};

}  // namespace

void convert_meshes(const aiScene& scene, const NodeTree& tree, const MeshDialect& dialect, SourceRig& rig) {
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        rig.materials.push_back(dialect.material ? dialect.material(*material) : convert_material(scene, *material));
    }
    // Each node gets its own copy of a mesh, so they are counted before any is made.
    std::vector<std::pair<const aiMesh*, int>> uses;
    std::size_t corners = 0;
    for (int node = 0; node < static_cast<int>(rig.nodes.size()); ++node) {
        const aiNode& source = tree.origin(node);
        for (const unsigned mesh : std::span(source.mMeshes, source.mNumMeshes)) {
            if (mesh < scene.mNumMeshes) corners += uses.emplace_back(scene.mMeshes[mesh], node).first->mNumVertices;
        }
    }
    check_vertex_count(corners / corners_per_vertex);
    MeshConverter converter(scene, tree, dialect, rig);
    for (const auto& [mesh, node] : uses) converter.convert(*mesh, node);
}

}  // namespace sinew
