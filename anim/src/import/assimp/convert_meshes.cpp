#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "data/limits.h"
#include "import/assimp/convert.h"
#include "import/mesh_tools.h"
#include "import/repair.h"
#include "sinew/error.h"

namespace sinew {
namespace {

std::uint8_t to_byte(float value, bool is_linear) {
    value = value > 0.0f ? std::min(value, 1.0f) : 0.0f;
    if (is_linear) value = glm::convertLinearToSRGB(glm::vec3(value)).x;
    return static_cast<std::uint8_t>(std::lround(value * 255.0f));
}

class MeshConverter {
public:
    MeshConverter(const aiScene& scene, const NodeTree& tree, Dialect dialect, SourceRig& rig)
        : scene_(scene), tree_(tree), dialect_(dialect), rig_(rig) {}

    void convert(const aiMesh& source, int node) {
        SourceMesh result{.holder = {node, tree_.origin(node).node_from_mesh}};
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
        convert_colours(source, mesh);
        convert_morphs(source, node, mesh);
        set_weights(result, convert_bones(source, result));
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

    void convert_uvs(const aiMesh& source, Mesh& mesh) const {
        const aiMaterial& material = *scene_.mMaterials[source.mMaterialIndex];
        int set = 0;
        material.Get(AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), set);
        if (!source.HasTextureCoords(set)) set = 0;
        if (!source.HasTextureCoords(set)) return;
        aiUVTransform change;
        material.Get(AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), change);
        if (change.mRotation != 0.0f) {
            rig_.report(Severity::warning, fmt::format("the rotation of the texture on \"{}\" is ignored", mesh.name));
        }
        for (unsigned index = 0; index < source.mNumVertices; ++index) {
            const aiVector3D& uv = source.mTextureCoords[set][index];
            const glm::vec2 moved(uv.x * change.mScaling.x + change.mTranslation.x,
                                  1.0f - (uv.y * change.mScaling.y + change.mTranslation.y));
            if (is_sane(glm::vec3(moved, 0.0f))) mesh.vertices[index].uv = moved;
        }
    }

    /// Only glTF says that colours tint a texture; elsewhere, on a textured mesh, they are masks for some shader.
    void convert_colours(const aiMesh& source, Mesh& mesh) const {
        const bool is_gltf = dialect_ == Dialect::gltf;
        if (!source.HasVertexColors(0) || (!is_gltf && !rig_.materials[mesh.material].colour_map.name.empty())) return;
        const std::span colours(source.mColors[0], source.mNumVertices);
        if (!is_gltf && std::all_of(colours.begin(), colours.end(), [](const aiColor4D& c) { return c.IsBlack(); }))
            return;
        for (std::size_t index = 0; index < colours.size(); ++index) {
            const aiColor4D& colour = colours[index];
            // Assimp leaves alpha at 0 when the file has only three components.
            mesh.vertices[index].colour = {to_byte(colour.r, is_gltf), to_byte(colour.g, is_gltf),
                                           to_byte(colour.b, is_gltf), 255};
        }
    }

    void convert_morphs(const aiMesh& source, int node, Mesh& mesh) {
        int index = 0;
        for (unsigned at = 0; at < source.mNumAnimMeshes; ++at) {
            const aiAnimMesh& target = *source.mAnimMeshes[at];
            const std::string name = to_string(target.mName);
            // An FBX channel's in-between shapes come first, under the same name as its full shape.
            if (dialect_ == Dialect::fbx && at + 1 < source.mNumAnimMeshes &&
                source.mAnimMeshes[at + 1]->mName == target.mName) {
                rig_.report(Severity::warning, fmt::format("the in-between shapes of \"{}\" are ignored", name));
                continue;
            }
            // Assimp reports a weight of 1 for every FBX target, on or off.
            const int channel = morph_channel({name, node, index++, dialect_ == Dialect::fbx ? 0.0f : target.mWeight});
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
        auto found = std::find_if(rig_.morphs.begin(), rig_.morphs.end(), [&morph](const SourceMorph& known) {
            return known.node == morph.node && known.index == morph.index;
        });
        if (found == rig_.morphs.end()) found = rig_.morphs.insert(found, morph);
        if (rig_.morphs.size() > limits::morph_targets) {
            throw Error(fmt::format("it has more than the limit of {} morph targets", limits::morph_targets));
        }
        return static_cast<int>(found - rig_.morphs.begin());
    }

    std::vector<VertexWeight> convert_bones(const aiMesh& source, SourceMesh& result) {
        std::vector<VertexWeight> weights;
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const std::string name = to_string(bone->mName);
            const int node = tree_.find_joint(name);
            if (node < 0) {
                rig_.report(Severity::warning,
                            fmt::format("the skin names a joint, \"{}\", that is not in the scene", name));
                continue;
            }
            rig_.nodes[node].is_bone = true;
            for (const aiVertexWeight& entry : std::span(bone->mWeights, bone->mWeights ? bone->mNumWeights : 0)) {
                weights.push_back({entry.mVertexId, {static_cast<int>(result.bones.size()), entry.mWeight}});
            }
            result.bones.push_back({node, to_affine(bone->mOffsetMatrix)});
        }
        return weights;
    }

    const aiScene& scene_;
    const NodeTree& tree_;
    Dialect dialect_;
    SourceRig& rig_;
};

}  // namespace

void convert_meshes(const aiScene& scene, const NodeTree& tree, Dialect dialect, SourceRig& rig) {
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        rig.materials.push_back(convert_material(scene, *material, dialect));
    }
    // Each node gets its own copy of a mesh, so they are counted before any is made.
    std::vector<std::pair<const aiMesh*, int>> uses;
    std::size_t corners = 0;
    for (int node = 0; node < static_cast<int>(rig.nodes.size()); ++node) {
        const aiNode& source = *tree.origin(node).node;
        for (const unsigned mesh : std::span(source.mMeshes, source.mNumMeshes)) {
            if (mesh < scene.mNumMeshes) corners += uses.emplace_back(scene.mMeshes[mesh], node).first->mNumVertices;
        }
    }
    check_vertex_count(corners / corners_per_vertex);
    MeshConverter converter(scene, tree, dialect, rig);
    for (const auto& [mesh, node] : uses) converter.convert(*mesh, node);
}

}  // namespace sinew
