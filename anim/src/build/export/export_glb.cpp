#include "build/export/export_glb.h"

#include <numeric>

#include "build/assemble/project.h"
#include "build/export/glb_writer.h"
#include "build/library/library.h"
#include "build/parallel.h"
#include "build/study/study.h"
#include "graph/character_parts.h"
#include "import/source_rig.h"

namespace sinew {
namespace {

using Json = nlohmann::json;

/// Gives the roots.
std::vector<std::size_t> write_joints(GlbWriter& writer, const Skeleton& skeleton) {
    std::vector<std::size_t> roots;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const Transform& rest = skeleton.rest[joint];
        const glm::quat turn = glm::normalize(rest.rotation);
        writer.add("nodes", {{"name", skeleton.names[joint]},
                             {"translation", {rest.translation.x, rest.translation.y, rest.translation.z}},
                             {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                             {"scale", {rest.scale.x, rest.scale.y, rest.scale.z}}});
        if (skeleton.parents[joint] == no_joint) {
            roots.push_back(joint);
        } else {
            writer.json["nodes"][skeleton.parents[joint]]["children"].push_back(joint);
        }
    }
    return roots;
}

/// Gives the skin's joint for each slot. glTF binds a joint once, so a second slot gets a child joint of its own.
std::vector<std::uint16_t> write_skin(GlbWriter& writer, const Skeleton& skeleton, const Model& model) {
    std::vector<Affine> binds = to_model_space(skeleton, skeleton.rest);
    for (Affine& bind : binds) bind = is_invertible(bind) ? inverse(bind) : Affine{};
    std::vector<int> uses(binds.size());
    std::vector<std::uint16_t> skin_joints;
    for (const SkinSlot& slot : model.skin) {
        std::size_t node = slot.joint;
        if (++uses[slot.joint] > 1) {
            node = writer.add(
                "nodes", {{"name", skeleton.names[slot.joint] + " (bind " + std::to_string(uses[slot.joint]) + ")"}});
            writer.json["nodes"][slot.joint]["children"].push_back(node);
            binds.emplace_back();
        }
        binds[node] = slot.joint_from_bind;
        skin_joints.push_back(static_cast<std::uint16_t>(node));
    }

    std::vector<float> numbers;
    for (const Affine& bind : binds) {
        const glm::mat4 matrix = to_mat4(bind);
        for (int at = 0; at < 16; ++at) numbers.push_back(matrix[at / 4][at % 4]);
    }
    std::vector<std::size_t> nodes(binds.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    writer.add("skins", {{"joints", nodes}, {"inverseBindMatrices", writer.add_floats(numbers, 16)}});
    return skin_joints;
}

/// With the travel that was taken out of it put back.
RawClip played_clip(const Project& project, int index) {
    const CharacterParts& parts = parts_of(project.character);
    RawClip raw = raw_clip(project, index);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        const Placement root = parts.clips[index].root_at(raw.time_of(frame));
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            if (parts.skeleton.parents[joint] != no_joint) continue;
            Transform& local = raw.pose(frame)[joint];
            local = concatenate({root.position, glm::angleAxis(root.heading, up_axis)}, local);
        }
    }
    return raw;
}

}  // namespace

std::string to_glb(const Skeleton& skeleton, const Model& model, std::span<const NamedClip> clips) {
    GlbWriter writer;
    const std::vector<std::size_t> roots = write_joints(writer, skeleton);
    const std::vector<std::uint16_t> skin_joints = write_skin(writer, skeleton, model);
    std::vector<std::size_t> top_nodes = write_meshes(writer, skeleton, model, skin_joints);
    write_clips(writer, skeleton, model, top_nodes, clips);
    // A skin's joints must have a common ancestor.
    top_nodes.push_back(writer.add("nodes", {{"name", "Rig"}, {"children", roots}}));
    writer.json["scene"] = writer.add("scenes", {{"nodes", top_nodes}});
    return std::move(writer).finish();
}

std::string to_glb(const Project& project) {
    std::vector<NamedClip> clips;
    if (project.study) {
        clips.resize(project.study->clips.size());
        for_each_in_parallel(clips.size(), [&](std::size_t clip) {
            clips[clip] = {project.study->clips[clip].name, authored_clip(*project.study, static_cast<int>(clip))};
        });
        return to_glb(project.library->skeleton, *project.library->model, clips);
    }
    const CharacterParts& parts = parts_of(project.character);
    for (int clip = 0; clip < static_cast<int>(parts.clips.size()); ++clip) {
        if (!parts.clips[clip].is_additive()) clips.push_back({parts.clips[clip].name, played_clip(project, clip)});
    }
    return to_glb(parts.skeleton, *parts.model, clips);
}

}  // namespace sinew
