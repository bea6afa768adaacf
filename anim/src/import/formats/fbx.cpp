#include <charconv>
#include <cmath>
#include <cstring>
#include <span>

#include <fmt/core.h>

#include "import/assimp/convert.h"
#include "import/formats/fbx_losses.h"
#include "import/formats/fbx_records.h"
#include "import/formats/fbx_shapes.h"
#include "import/formats/fbx_takes.h"
#include "import/formats/formats.h"
#include "sinew/error.h"

namespace sinew {
namespace {

/// 0 if the header does not say.
int version_of(std::string_view bytes) {
    constexpr std::size_t binary_offset = 23;
    constexpr std::string_view label = "FBXVersion:";
    int version = 0;
    if (is_binary_fbx(bytes) && bytes.size() >= binary_offset + sizeof version) {
        if (bytes[binary_offset - 1] == 1)
            throw Error("it is a big-endian FBX, which Assimp cannot read; export it again");
        std::memcpy(&version, &bytes[binary_offset], sizeof version);
    } else if (const std::size_t at = bytes.substr(0, 4096).find(label); at != std::string_view::npos) {
        bytes.remove_prefix(std::min(bytes.find_first_not_of(' ', at + label.size()), bytes.size()));
        std::from_chars(bytes.data(), bytes.data() + bytes.size(), version);
    }
    return version;
}

template <class Value>
Value setting(const aiMetadata* settings, const std::string& key, Value fallback) {
    if (settings != nullptr) settings->Get(key, fallback);
    return fallback;
}

glm::vec3 axis_setting(const aiScene& scene, const std::string& key, int fallback) {
    const int axis = setting(scene.mMetaData, key, fallback);
    glm::vec3 direction(0.0f);
    direction[axis >= 0 && axis < 3 ? axis : fallback] = setting(scene.mMetaData, key + "Sign", 1) < 0 ? -1.0f : 1.0f;
    return direction;
}

FileSpace space_of(const aiScene& scene) {
    FileSpace space{axis_setting(scene, "UpAxis", 1), std::nullopt};
    // The factor is a float in some versions of Assimp and a double in others.
    const double centimetres =
        setting(scene.mMetaData, "UnitScaleFactor", double{setting(scene.mMetaData, "UnitScaleFactor", 1.0f)});
    if (centimetres > 1e-9 && centimetres < 1e9) space.unit = static_cast<float>(centimetres / 100.0);
    const glm::vec3 front = glm::cross(axis_setting(scene, "CoordAxis", 0), space.up);
    space.left_handed = glm::dot(front, axis_setting(scene, "FrontAxis", 2)) < 0.0f;
    return space;
}

Inherit inherit_of(const aiNode& node) {
    const int type = setting(node.mMetaData, "InheritType", 0);
    return type == 0 ? Inherit::after_rotation : type == 2 ? Inherit::compensated : Inherit::whole;
}

bool has_motion(const SourceClip& clip) {
    bool found = false;
    for_each_track(clip, [&found](const auto& track, int) {
        const auto differs = [&track](const auto& value) { return glm::length(value - track.values.front()) > 1e-4f; };
        found = found || std::any_of(track.values.begin(), track.values.end(), differs);
    });
    return found;
}

/// `clip` spans its keys. A range that misses them all is left over from some other take.
void apply_range(SourceClip& clip, const TakeRanges::Range& range, SourceRig& rig) {
    const double overlap =
        std::min(clip.start + clip.duration, range.start + range.duration) - std::max(clip.start, range.start);
    if (overlap < 1e-6 && range.duration != 0.0 && has_motion(clip)) {
        rig.report(Severity::warning, "every key lies outside the take's range, so the clip spans its keys instead",
                   clip.name);
        return;
    }
    clip.start = range.start;
    clip.duration = std::max(range.duration, 0.0);
}

}  // namespace

FileSpace read_fbx(std::string bytes, SourceRig& rig) {
    if (const int version = version_of(bytes); version > 0 && version < 7100) {
        throw Error(fmt::format("it is an old FBX (version {}); export it again as FBX 2011 (7100) or later", version));
    }
    const FbxObjects objects(bytes);
    supply_shape_normals(bytes);
    const TakeRanges ranges(bytes);
    SceneReader reader(std::move(bytes), ".fbx", rig);
    const aiScene& scene = reader.read();
    const NodeTree tree(scene, true, rig);
    for (std::size_t node = 0; node < rig.nodes.size(); ++node) {
        rig.nodes[node].inherit = inherit_of(*tree.origin(static_cast<int>(node)).node);
    }
    restore_channel_names(objects, scene);
    convert_meshes(scene, tree, Dialect::fbx, rig);
    restore_shape_weights(objects, rig);
    for (aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        restore_unkeyed_angles(objects, *animation);
        SourceClip clip = convert_clip(*animation, tree, rig);
        if (const auto range = ranges.find(animation->mDuration / clip.frame_rate)) apply_range(clip, *range, rig);
        warn_of_layers(objects, clip, rig);
        warn_of_sparse_curves(clip, rig);
        rig.clips.push_back(std::move(clip));
    }
    return space_of(scene);
}

}  // namespace sinew
