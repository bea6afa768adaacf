#include <algorithm>
#include <iterator>
#include <set>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"

namespace sinew {
namespace {

/// Assimp makes a clip of each <animation> element, though most files have one for each node. Neighbours that
/// animate different things are one clip.
void join_partial_clips(std::vector<SourceClip>& clips) {
    std::vector<SourceClip> joined;
    std::set<int> taken;
    for (SourceClip& clip : clips) {
        std::set<int> targets;
        for (const NodeMotion& motion : clip.nodes) targets.insert(motion.node);
        for (const MorphMotion& motion : clip.morphs) targets.insert(-1 - motion.morph);
        if (joined.empty() || std::any_of(targets.begin(), targets.end(), [&](int t) { return taken.contains(t); })) {
            joined.push_back(std::move(clip));
            taken = std::move(targets);
            continue;
        }
        SourceClip& whole = joined.back();
        std::move(clip.nodes.begin(), clip.nodes.end(), std::back_inserter(whole.nodes));
        std::move(clip.morphs.begin(), clip.morphs.end(), std::back_inserter(whole.morphs));
        taken.merge(targets);
    }
    for (SourceClip& clip : joined) clip.fit_to_keys();
    clips = std::move(joined);
}

/// Assimp 5 rejects some elements, such as colours, whose text starts with a space.
void drop_leading_spaces(std::string& xml) {
    std::size_t kept = 0;
    for (const char letter : xml) {
        const bool is_space = letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
        if (!is_space || kept == 0 || xml[kept - 1] != '>') xml[kept++] = letter;
    }
    xml.resize(kept);
}

}  // namespace

FileSpace read_collada(std::string bytes, SourceRig& rig) {
    const bool names_clips = bytes.find("<animation_clip ") != std::string::npos;
    drop_leading_spaces(bytes);
    SceneReader reader(std::move(bytes), ".dae", rig);
    const aiScene& scene = reader.read();
    convert_scene(scene, true, rig);
    if (!names_clips) join_partial_clips(rig.clips);
    for (SourceClip& clip : rig.clips) {
        clip.name_is_arbitrary = !names_clips && rig.clips.size() == 1;
        clip.frame_rate = 0.0;  // Assimp's ticks are milliseconds here, and not frames.
    }

    // Assimp puts the unit and the up axis into the root's matrix.
    const glm::vec3 up(to_affine(scene.mRootNode->mTransformation).rows[1]);
    const float unit = glm::length(up);
    if (!(unit > 1e-9f && unit < 1e9f)) return {.unit = std::nullopt};
    return {up / unit, unit};
}

}  // namespace sinew
