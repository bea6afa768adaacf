#include <filesystem>
#include <set>
#include <span>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"

// The formats that need little beyond what Assimp gives.
namespace sinew {
namespace {

void convert_scene(const aiScene& scene, bool skip_root, SourceRig& rig) {
    const NodeTree tree(scene, skip_root, rig);
    convert_meshes(scene, tree, Dialect::other, rig);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        rig.clips.push_back(convert_clip(*animation, tree, rig));
    }
}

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

/// Stands in for a space in a BVH joint's name, where Assimp would take the name to end.
constexpr char joined_space = '\x1f';

void join_bvh_names(std::string& text) {
    const std::size_t motion = std::min(text.find("Frame Time"), text.size());
    for (std::size_t at = text.find_first_not_of(" \t\r\n"); at < motion;) {
        const std::size_t end = std::min(text.find_first_of("{\r\n", at), motion);
        const std::string_view line = std::string_view(text).substr(at, end - at);
        if (line.starts_with("ROOT") || line.starts_with("JOINT")) {
            const std::size_t last = line.find_last_not_of(" \t");
            for (std::size_t letter = line.find_first_not_of(" \t", line.find_first_of(" \t")); letter < last;
                 ++letter) {
                if (line[letter] == ' ') text[at + letter] = joined_space;
            }
        }
        at = text.find_first_not_of(" \t\r\n{", end);
    }
}

}  // namespace

FileSpace read_collada(std::string bytes, SourceRig& rig) {
    const bool names_clips = bytes.find("<animation_clip ") != std::string::npos;
    if (bytes.find('\0') == std::string::npos) drop_leading_spaces(bytes);  // Else it is UTF-16.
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

FileSpace read_bvh(std::string bytes, SourceRig& rig) {
    join_bvh_names(bytes);
    SceneReader reader(std::move(bytes), ".bvh", rig);
    convert_scene(reader.read(), false, rig);
    for (SourceNode& node : rig.nodes) {
        node.is_bone = true;
        std::replace(node.name.begin(), node.name.end(), joined_space, ' ');
    }
    return {.unit = std::nullopt};
}

FileSpace read_other_format(std::string bytes, SourceRig& rig) {
    SceneReader reader(std::move(bytes), std::filesystem::path(rig.file).extension().string(), rig);
    convert_scene(reader.read(), false, rig);
    return {.unit = std::nullopt};
}

}  // namespace sinew
