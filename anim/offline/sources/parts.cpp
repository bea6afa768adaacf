#include "sources/parts.h"

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "sources/joint_names.h"
#include "sources/texture_finder.h"

namespace sinew {
namespace {

/// By node of `from`: its namesake in `to`, or -1.
std::vector<int> namesakes(const SourceRig& from, const SourceRig& to) {
    const auto names = [](const SourceRig& rig) {
        std::vector<std::string> result;
        result.reserve(rig.nodes.size());
        for (const SourceNode& node : rig.nodes) result.push_back(node.name);
        for (const SourceMesh& mesh : rig.meshes) {
            if (!rig.nodes[mesh.holder.node].is_bone) result[mesh.holder.node] += " (mesh)";
        }
        return result;
    };
    return match_names(names(from), names(to)).targets;
}

/// Textures are looked for beside the model, so a part's are found first.
void settle_textures(SourceRig& part) {
    TextureFinder finder(part.file);
    for (SourceMaterial& material : part.materials) {
        for (SourceMap& map : material.maps) {
            Texture& picture = map.picture;
            const std::filesystem::path found = picture.bytes.empty() ? finder.find(picture.name) : "";
            picture.name = found.empty() ? part.file + "/" + picture.name : found.string();
        }
    }
}

}  // namespace

void Coverage::add(const Coverage& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    highest_joint = std::max(highest_joint, other.highest_joint);
    std::vector<std::string> both;
    std::set_union(joints.begin(), joints.end(), other.joints.begin(), other.joints.end(), std::back_inserter(both));
    joints = std::move(both);
}

bool Coverage::is_all_of(const Coverage& figure) const noexcept {
    constexpr float least_span = 0.8f;  // Leaves room for a tall hat.
    const float height = figure.high - figure.low;
    return high - low > least_span * height &&
           high > std::min(figure.highest_joint + 0.02f * height, figure.high - 0.02f * height);
}

bool Coverage::is_same_place(const Coverage& other) const {
    constexpr float least_joints = 0.75f;
    constexpr float least_overlap = 0.6f;
    Coverage both = *this;
    both.add(other);
    const auto shared = static_cast<float>(joints.size() + other.joints.size() - both.joints.size());
    return shared > least_joints * static_cast<float>(both.joints.size()) &&
           std::min(high, other.high) - std::max(low, other.low) > least_overlap * (both.high - both.low);
}

Coverage coverage_of(const SourceRig& rig) {
    std::vector<Affine> world;
    world.reserve(rig.nodes.size());
    for (const SourceNode& node : rig.nodes)
        world.push_back((node.parent < 0 ? Affine{} : world[node.parent]) * to_affine(node.rest));
    Coverage coverage;
    std::vector<bool> is_used(rig.nodes.size());
    for (const SourceMesh& mesh : rig.meshes) {
        for (const Vertex& vertex : mesh.mesh.vertices) {
            const SourceBone& bone = mesh.bones[vertex.slots[0]];
            const float height =
                transform_point(world[bone.node], transform_point(bone.node_from_mesh, vertex.position)).y;
            coverage.low = std::min(coverage.low, height);
            coverage.high = std::max(coverage.high, height);
            is_used[bone.node] = true;
        }
    }
    for (std::size_t node = 0; node < is_used.size(); ++node) {
        if (!is_used[node]) continue;
        coverage.highest_joint = std::max(coverage.highest_joint, world[node].translation().y);
        coverage.joints.push_back(normalise_joint_name(rig.nodes[node].name));
    }
    std::sort(coverage.joints.begin(), coverage.joints.end());
    return coverage;
}

bool share_skeleton(const SourceRig& a, const SourceRig& b) {
    constexpr float most_difference = 0.02f;
    const std::vector<int> matches = namesakes(a, b);
    std::ptrdiff_t shared = 0;
    float length = 0.0f;
    float difference = 0.0f;
    for (std::size_t node = 0; node < matches.size(); ++node) {
        const SourceNode& own = a.nodes[node];
        if (matches[node] < 0 || !(own.is_bone || b.nodes[matches[node]].is_bone)) continue;
        ++shared;
        // The first joints stand where the pose puts them.
        if (own.parent < 0 || !a.nodes[own.parent].is_bone || a.nodes[own.parent].parent < 0) continue;
        length += glm::length(own.rest.translation);
        difference += glm::distance(own.rest.translation, b.nodes[matches[node]].rest.translation);
    }
    const auto bones = [](const SourceRig& rig) { return std::ranges::count_if(rig.nodes, &SourceNode::is_bone); };
    return shared >= 3 && 2 * shared > std::min(bones(a), bones(b)) && difference <= most_difference * length;
}

void add_copyright(std::string& lines, const std::string& line) {
    if (lines.find(line) == std::string::npos) lines += (lines.empty() ? "" : "\n") + line;
}

void join_part(SourceRig& part, SourceRig& model) {
    std::vector<int> places = namesakes(part, model);
    for (std::size_t node = 0; node < places.size(); ++node) {
        SourceNode own = part.nodes[node];
        if (places[node] >= 0) {
            model.nodes[places[node]].is_bone |= own.is_bone;
            continue;
        }
        if (own.parent >= 0) own.parent = places[own.parent];
        places[node] = static_cast<int>(model.nodes.size());
        model.nodes.push_back(std::move(own));
    }

    // A shape that two parts have under one name, such as a body's build, is one channel.
    std::vector<int> channels;
    const std::ptrdiff_t known = std::ssize(model.morphs);
    for (SourceMorph morph : part.morphs) {
        const auto same = std::ranges::find(model.morphs, morph.name, &SourceMorph::name) - model.morphs.begin();
        morph.node = places[morph.node];
        channels.push_back(same < known && !morph.name.empty() ? static_cast<int>(same) : model.add_morph(morph));
    }

    settle_textures(part);
    add_copyright(model.copyright, part.copyright);
    for (SourceMesh& mesh : part.meshes) {
        mesh.holder.node = places[mesh.holder.node];
        for (SourceBone& bone : mesh.bones) bone.node = places[bone.node];
        for (MorphTarget& morph : mesh.mesh.morphs) morph.channel = channels[morph.channel];
        mesh.mesh.material += static_cast<int>(model.materials.size());
        model.meshes.push_back(std::move(mesh));
    }
    part.meshes.clear();
    model.materials.insert(model.materials.end(), part.materials.begin(), part.materials.end());
}

}  // namespace sinew
