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

namespace sinew {
namespace {

std::uint8_t to_byte(float value, bool is_linear) {
    value = value > 0.0f ? std::min(value, 1.0f) : 0.0f;
    if (is_linear) value = glm::convertLinearToSRGB(glm::vec3(value)).x;
    return static_cast<std::uint8_t>(std::lround(value * 255.0f));
}

class MeshConverter {
public:
    MeshConverter(const aiScene& scene, const NodeTree& tree, const MeshDialect& dialect, SourceRig& rig)
        : scene_(scene), tree_(tree), dialect_(dialect), rig_(rig) {}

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
        const bool is_gltf = dialect_.is_gltf;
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
};

}  // namespace

void convert_meshes(const aiScene& scene, const NodeTree& tree, const MeshDialect& dialect, SourceRig& rig) {
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        rig.materials.push_back(convert_material(scene, *material, dialect.is_gltf));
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
