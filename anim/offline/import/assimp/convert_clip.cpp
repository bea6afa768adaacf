#include <map>
#include <span>

#include <fmt/core.h>

#include "import/assimp/convert.h"
#include "import/formats/repair.h"

namespace sinew {
namespace {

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

/// A key lists only the targets that are keyed at its time, so each target gets a track of its own.
void convert_morphs(const aiMeshMorphAnim& channel, const NodeTree& tree, double ticks_per_second, SourceRig& rig,
                    SourceClip& clip) {
    const std::string name = to_string(channel.mName);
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
    clip.frame_rate = usable_frame_rate(animation.mTicksPerSecond, clip.name, rig);
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        const int node = tree.find_joint(to_string(channel->mNodeName));
        if (node >= 0) clip.nodes.push_back({node, convert_channel(*channel, clip.frame_rate)});
    }
    for (unsigned channel = 0; channel < animation.mNumMorphMeshChannels; ++channel) {
        convert_morphs(*animation.mMorphMeshChannels[channel], tree, clip.frame_rate, rig, clip);
    }
    clip.fit_to_keys();
    return clip;
}

}  // namespace sinew
