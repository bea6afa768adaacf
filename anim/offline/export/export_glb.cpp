#include "export/export_glb.h"

#include <numeric>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"
#include "anim/platform/parallel.h"
#include "clips/clip_edits.h"
#include "export/glb_writer.h"
#include "import/source_rig.h"
#include "import/text.h"
#include "project/built_clips.h"
#include "project/queries.h"
#include "sinew/description.h"
#include "sinew/names.h"
#include "sinew/project.h"
#include "sources/sources.h"

namespace sinew {
namespace {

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

/// With the travel that was taken out of it put back. A difference clip is added to the rest pose.
RawClip played_clip(const Project& project, int index) {
    const Skeleton& skeleton = project.character.description().skeleton;
    const Clip& clip = project.character.description().clips[index];
    RawClip raw = raw_clip(project, index);
    if (clip.is_additive()) add_rest_pose(skeleton, raw);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        const Placement root = clip.root_at(raw.time_of(frame));
        transform_roots(skeleton, {root.position, glm::angleAxis(root.heading, up_axis)}, raw.pose(frame));
        if (project.analysis) transform_roots(skeleton, inverse_uniform(project.analysis->staging), raw.pose(frame));
    }
    return raw;
}

bool changes_motion(const ClipSpec& spec) {
    return spec.range || spec.root_motion != RootMotion::automatic || spec.mirror || spec.reverse || spec.additive ||
           !spec.curves.empty() || !spec.events.empty();
}

NamedClip exported_clip(const Project& project, int index) {
    const Clip& clip = project.character.description().clips[index];
    const auto* recipe = project.is_pack() ? nullptr : &project.built_clips->clips[index]->recipe;
    if (!recipe || std::ranges::any_of(recipe->steps, changes_motion))
        return {clip.name, played_clip(project, index), clip.events};
    const int own = project.analysis->clips[recipe->source].source_index;
    return {clip.name, authored_clip(*project.analysis, recipe->source),
            own < 0 ? std::vector<ClipEvent>() : project.sources->clips[own].events};
}

}  // namespace

std::string to_glb(const Skeleton& skeleton, const Model& model, std::span<const NamedClip> clips,
                   const std::string& model_file) {
    GlbWriter writer;
    writer.json["asset"] = {{"version", "2.0"}, {"generator", "Sinew"}, {"extras", {{"model", model_file}}}};
    if (!model.copyright.empty()) writer.json["asset"]["copyright"] = model.copyright;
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
    require_whole(project);
    const Description& description = project.character.description();
    std::vector<NamedClip> clips(description.clips.size());
    for_each_in_parallel(clips.size(),
                         [&](std::size_t clip) { clips[clip] = exported_clip(project, static_cast<int>(clip)); });
    if (!project.sources) return to_glb(description.skeleton, *description.model, clips);
    return to_glb(project.sources->skeleton, *description.model, clips,
                  to_text(project.sources->model_file.filename().string()));
}

std::vector<std::string> left_out_of_glb(const Project& project) {
    const Description& description = project.character.description();
    std::vector<std::string> curves = description.skeleton.channel_names;
    for (const Leg& leg : description.body.legs) {
        if (leg.contact_channel >= 0) curves[leg.contact_channel].clear();
    }
    std::vector<std::string> skins;
    for (const Mesh& mesh : description.model->meshes) {
        for (const MorphTarget& morph : mesh.morphs) curves[morph.channel].clear();
        if (!mesh.dual_quaternion_shares.empty()) skins.push_back(mesh.name);
    }
    std::erase(curves, "");
    std::vector<std::string> locators;
    for (const Clip& clip : description.clips) {
        for (const Locator& locator : clip.locators) locators.push_back(locator.name);
    }
    std::vector<std::string> sentences;
    if (!curves.empty()) sentences.push_back("glTF has no float curves, so these are left out: " + listed(curves));
    if (!locators.empty()) sentences.push_back("glTF has no locators, so these are left out: " + listed(locators));
    if (!skins.empty()) sentences.push_back("glTF has no dual-quaternion skins, so these are linear: " + listed(skins));
    if (const std::vector<Mesh>& hidden = description.model->hidden_meshes; !hidden.empty())
        sentences.push_back("hidden meshes are left out: " + listed(names_of(hidden)));
    return sentences;
}

}  // namespace sinew
