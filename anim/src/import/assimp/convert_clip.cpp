#include <cmath>
#include <map>
#include <span>

#include <assimp/version.h>
#include <fmt/core.h>

#include "import/assimp/convert.h"

namespace sinew {
namespace {

constexpr double assumed_frame_rate = 30.0;

struct NodeChannels {
    const aiNodeAnim* whole = nullptr;
    std::array<const aiNodeAnim*, pivot_parts.size()> parts{};
};

template <class Key>
auto convert_keys(const Key* keys, unsigned count, double ticks_per_second) {
    Track<decltype(to_glm(keys->mValue))> track;
    track.times.reserve(count);
    track.values.reserve(count);
    for (unsigned key = 0; key < count; ++key) track.add(keys[key].mTime / ticks_per_second, to_glm(keys[key].mValue));
    return track;
}

TransformTracks convert_channel(const aiNodeAnim& channel, double ticks_per_second) {
    return {convert_keys(channel.mPositionKeys, channel.mNumPositionKeys, ticks_per_second),
            convert_keys(channel.mRotationKeys, channel.mNumRotationKeys, ticks_per_second),
            convert_keys(channel.mScalingKeys, channel.mNumScalingKeys, ticks_per_second)};
}

/// On a helper's channel, Assimp fills an axis that has no curve with `blank`, and not with the node's value.
void restore_unkeyed_axes(Track<glm::vec3>& track, float blank, const glm::vec3& rest) {
    const auto is_keyed = [&](int axis) {
        return std::any_of(track.values.begin(), track.values.end(),
                           [&](const glm::vec3& v) { return v[axis] != blank; });
    };
    const std::array keyed{is_keyed(0), is_keyed(1), is_keyed(2)};
    if (!keyed[0] && !keyed[1] && !keyed[2]) return;
    for (glm::vec3& value : track.values) {
        for (int axis = 0; axis < 3; ++axis) value[axis] = keyed[axis] ? value[axis] : rest[axis];
    }
}

/// A channel that names the node itself is its whole transform, pre-rotation included.
std::vector<TransformTracks> fold(const NodeChannels& channels, const NodeTree::Origin& origin,
                                  double ticks_per_second) {
    if (channels.whole != nullptr) {
        TransformTracks whole = convert_channel(*channels.whole, ticks_per_second);
        // Assimp 5 bakes in the post-rotation where its inverse belongs.
        if (const auto& post = origin.parts[pivot_part("PostRotation")]; post && aiGetVersionMajor() < 6) {
            for (glm::quat& rotation : whole.rotation.values) rotation *= post->rotation * post->rotation;
        }
        return {std::move(whole)};
    }
    std::vector<TransformTracks> parts;
    for (std::size_t part = 0; part < pivot_parts.size(); ++part) {
        const Transform rest = origin.parts[part].value_or(Transform{});
        if (channels.parts[part] != nullptr) {
            parts.push_back(convert_channel(*channels.parts[part], ticks_per_second));
            restore_unkeyed_axes(parts.back().translation, 0.0f, rest.translation);
            restore_unkeyed_axes(parts.back().scale, 1.0f, rest.scale);
        } else if (origin.parts[part]) {
            parts.push_back(TransformTracks::constant(rest));
        }
    }
    return parts;
}

std::vector<NodeMotion> convert_nodes(const aiAnimation& animation, const NodeTree& tree, double ticks_per_second) {
    std::map<int, NodeChannels> by_node;
    for (unsigned index = 0; index < animation.mNumChannels; ++index) {
        const aiNodeAnim* channel = animation.mChannels[index];
        const std::string name = to_string(channel->mNodeName);
        const HelperName helper = split_helper_name(name);
        const int node = tree.find_joint(helper.node);
        if (node < 0) continue;
        if (helper.part.empty()) by_node[node].whole = channel;
        if (const int part = pivot_part(helper.part); part >= 0) by_node[node].parts[part] = channel;
    }
    std::vector<NodeMotion> motions;
    motions.reserve(by_node.size());
    for (const auto& [node, channels] : by_node) {
        motions.push_back({node, fold(channels, tree.origin(node), ticks_per_second)});
    }
    return motions;
}

/// A key lists only the targets that are keyed at its time, so each target gets a track of its own.
void convert_morphs(const aiMeshMorphAnim& channel, const NodeTree& tree, double ticks_per_second, SourceRig& rig,
                    SourceClip& clip) {
    std::string name = to_string(channel.mName);
    if (tree.find_mesh_node(name) < 0) name = name.substr(0, name.rfind('*'));  // FBX appends the mesh's number.
    const int node = tree.find_mesh_node(name);

    std::map<int, Track<float>> tracks;
    for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
        for (unsigned entry = 0; entry < key.mNumValuesAndWeights; ++entry) {
            tracks[static_cast<int>(key.mValues[entry])].add(key.mTime / ticks_per_second,
                                                             static_cast<float>(key.mWeights[entry]));
        }
    }
    for (std::size_t morph = 0; morph < rig.morphs.size(); ++morph) {
        if (rig.morphs[morph].node != node) continue;
        if (auto track = tracks.extract(rig.morphs[morph].index)) {
            clip.morphs.push_back({static_cast<int>(morph), std::move(track.mapped())});
        }
    }
    if (tracks.empty()) return;
    rig.report(Severity::warning,
               fmt::format("Assimp dropped {} of the animated morph targets of \"{}\"", tracks.size(), name));
}

}  // namespace

SourceClip convert_clip(const aiAnimation& animation, const NodeTree& tree, SourceRig& rig) {
    SourceClip clip{to_string(animation.mName)};
    clip.frame_rate = animation.mTicksPerSecond;
    if (!(clip.frame_rate > 0.0 && std::isfinite(clip.frame_rate))) {
        clip.frame_rate = assumed_frame_rate;
        rig.report(Severity::warning,
                   fmt::format("it gives no usable frame rate, so {:g} a second is assumed", clip.frame_rate),
                   clip.name);
    }
    clip.nodes = convert_nodes(animation, tree, clip.frame_rate);
    for (unsigned channel = 0; channel < animation.mNumMorphMeshChannels; ++channel) {
        convert_morphs(*animation.mMorphMeshChannels[channel], tree, clip.frame_rate, rig, clip);
    }
    clip.fit_to_keys();
    return clip;
}

}  // namespace sinew
