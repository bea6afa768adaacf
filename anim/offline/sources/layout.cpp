#include "sources/layout.h"

#include <fmt/core.h>

#include "sinew/error.h"
#include "sinew/limits.h"
#include "sources/joint_names.h"

namespace sinew {
namespace {

/// In order of how much a child can notice.
enum class Scaling { none, uniform, uneven };

Scaling scaling_of(const glm::vec3& scale) {
    if (!is_uniform(scale)) return Scaling::uneven;
    return std::abs(scale.x - 1.0f) > 1e-3f ? Scaling::uniform : Scaling::none;
}

struct NodeUse {
    bool is_animated = false;
    Scaling scaling = Scaling::none;
};

std::vector<NodeUse> node_uses(const SourceRig& rig, std::span<const BoundFile> files) {
    std::vector<NodeUse> uses(rig.nodes.size());
    for (std::size_t node = 0; node < uses.size(); ++node) uses[node].scaling = scaling_of(rig.nodes[node].rest.scale);
    for (const BoundFile& file : files) {
        for (const SourceClip& clip : file.source->clips) {
            for (const NodeMotion& motion : clip.nodes) {
                const int target = file.binding->nodes[motion.node].target;
                if (target < 0) continue;
                NodeUse& use = uses[target];
                use.is_animated = true;
                for (const glm::vec3& scale : motion.tracks.scale.values)
                    use.scaling = std::max(use.scaling, scaling_of(scale));
            }
        }
    }
    return uses;
}

/// With no mesh to say which nodes are bones, all may be; but a tree that never moves, beside an animated
/// skeleton, is a control rig or scenery.
std::vector<bool> likely_bones(const SourceRig& rig, const std::vector<NodeUse>& uses) {
    constexpr int joints_in_a_body = 8;
    std::vector<int> roots(rig.nodes.size());
    std::vector<int> animated(rig.nodes.size());
    for (int node = 0; node < static_cast<int>(roots.size()); ++node) {
        roots[node] = rig.nodes[node].parent < 0 ? node : roots[rig.nodes[node].parent];
        if (uses[node].is_animated) ++animated[roots[node]];
    }
    const bool has_body = *std::max_element(animated.begin(), animated.end()) >= joints_in_a_body;
    std::vector<bool> likely(roots.size());
    for (std::size_t node = 0; node < roots.size(); ++node) {
        likely[node] = rig.meshes.empty() && (!has_body || animated[roots[node]] > 0);
    }
    return likely;
}

/// Bones, what is animated, what holds a rigid mesh, and all above them. The ends of limbs stay too, though no
/// skin names them: they say how long a toe or a head is.
std::vector<bool> needed_nodes(const SourceRig& rig, const std::vector<NodeUse>& uses) {
    const std::size_t count = rig.nodes.size();
    std::vector<bool> holds_mesh(count);
    for (const SourceMesh& mesh : rig.meshes) holds_mesh[mesh.holder.node] = true;

    const std::vector<bool> is_likely_bone = likely_bones(rig, uses);
    std::vector<bool> needed(count);
    for (std::size_t index = 0; index < count; ++index) {
        const SourceNode& node = rig.nodes[index];
        const bool in_limb = is_likely_bone[index] || (node.parent >= 0 && rig.nodes[node.parent].is_bone);
        needed[index] = node.is_bone || !node.human_bone.empty() || uses[index].is_animated ||
                        (in_limb && !node.is_equipment && !holds_mesh[index]);
    }
    for (const SourceMesh& mesh : rig.meshes) {
        for (const SourceBone& bone : mesh.bones) needed[bone.node] = true;
    }
    for (const SourceSpring& spring : rig.secondary.springs) {
        for (const SourceSpringJoint& joint : spring.joints) needed[joint.node] = true;
        if (spring.centre >= 0) needed[spring.centre] = true;
    }
    for (const SourceCollider& collider : rig.secondary.colliders) needed[collider.node] = true;
    for (const SourceConstraint& each : rig.secondary.constraints) needed[each.node] = needed[each.source] = true;
    if (std::find(needed.begin(), needed.end(), true) == needed.end()) needed.front() = true;
    for (std::size_t index = count; index-- > 0;) {
        if (needed[index] && rig.nodes[index].parent >= 0) needed[rig.nodes[index].parent] = true;
    }
    return needed;
}

/// Bones choose first, so that a mesh node named after its bone is the one to be numbered.
std::vector<std::string> unique_names(const SourceRig& rig, const std::vector<bool>& is_kept) {
    std::vector<int> claims(rig.nodes.size(), 1);
    for (const SourceMesh& mesh : rig.meshes) claims[mesh.holder.node] = 2;
    std::vector<int> order;
    for (int node = 0; node < static_cast<int>(rig.nodes.size()); ++node) {
        if (rig.nodes[node].is_bone) claims[node] = 0;
        if (is_kept[node]) order.push_back(node);
    }
    std::stable_sort(order.begin(), order.end(), [&claims](int a, int b) { return claims[a] < claims[b]; });
    std::vector<std::string> ordered;
    ordered.reserve(order.size());
    for (const int node : order) ordered.push_back(rig.nodes[node].name.empty() ? "node" : rig.nodes[node].name);
    number_repeated_names(ordered);
    std::vector<std::string> names(rig.nodes.size());
    for (std::size_t at = 0; at < order.size(); ++at) names[order[at]] = std::move(ordered[at]);
    return names;
}

}  // namespace

JointLayout::JointLayout(const SourceRig& rig, std::span<const BoundFile> files) : places_(rig.nodes.size()) {
    std::vector<NodeUse> uses = node_uses(rig, files);
    const std::vector<bool> is_kept = needed_nodes(rig, uses);
    for (std::size_t index = 0; index < places_.size(); ++index) {
        const SourceNode& node = rig.nodes[index];
        places_[index].parent = node.parent;
        if (!is_kept[index] || node.parent < 0 || node.inherit == Inherit::whole) continue;
        const Scaling above = uses[node.parent].scaling;
        if (above < (node.inherit == Inherit::compensated ? Scaling::uniform : Scaling::uneven)) continue;
        places_[index].inherit = node.inherit;
        places_[node.parent].is_split = true;
        const bool carries = node.inherit == Inherit::after_rotation || places_[node.parent].inherit != Inherit::whole;
        if (carries) uses[index].scaling = std::max(uses[index].scaling, above);
    }
    place_joints(rig, is_kept);

    std::vector<Transform> nodes;
    nodes.reserve(rig.nodes.size());
    for (const SourceNode& node : rig.nodes) nodes.push_back(node.rest);
    to_pose(nodes, skeleton_.rest);
    for (Transform& rest : skeleton_.rest) {
        if (glm::distance(rest.scale, glm::vec3(1.0f)) <= 2.0f * scale_noise) rest.scale = glm::vec3(1.0f);
    }
    const std::vector<std::string> channels = channel_names(rig);
    for (std::size_t morph = 0; morph < channels.size(); ++morph)
        skeleton_.add_channel(channels[morph], rig.morphs[morph].rest);
}

void JointLayout::place_joints(const SourceRig& rig, const std::vector<bool>& is_kept) {
    struct Entry {
        int depth;
        int node;
        bool is_helper;
    };
    std::vector<Entry> entries;
    std::vector<int> depths(places_.size());
    for (int node = 0; node < static_cast<int>(places_.size()); ++node) {
        const Place& place = places_[node];
        if (place.parent >= 0) {
            const bool under_helper = places_[place.parent].is_split && place.inherit == Inherit::whole;
            depths[node] = depths[place.parent] + (under_helper ? 2 : 1);
        }
        if (is_kept[node]) entries.push_back({depths[node], node, false});
        if (place.is_split) entries.push_back({depths[node] + 1, node, true});
    }
    if (entries.size() > limits::joints) {
        throw Error(fmt::format("{}: it has {} joints, and the limit is {}", rig.file, entries.size(), limits::joints));
    }
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.depth < b.depth; });

    const std::vector<std::string> names = unique_names(rig, is_kept);
    for (const Entry& entry : entries) {
        Place& place = places_[entry.node];
        if (entry.is_helper) {
            place.scaled_joint = skeleton_.add_joint(names[entry.node] + " (scale)", place.joint, {}, true);
            continue;
        }
        const Place above = place.parent < 0 ? Place{} : places_[place.parent];
        place.joint = skeleton_.add_joint(names[entry.node],
                                          place.inherit == Inherit::whole ? above.scaled_joint : above.joint, {});
        place.scaled_joint = place.joint;
    }
}

void JointLayout::to_pose(std::span<Transform> nodes, std::span<Transform> out_pose) const noexcept {
    for (std::size_t node = 0; node < places_.size(); ++node) {
        const Place& place = places_[node];
        if (place.joint == no_joint) continue;
        Transform& local = nodes[node];
        if (place.inherit != Inherit::whole) {
            local.translation *= nodes[place.parent].scale;
            // A compensated node skips its parent's own scale, but still takes any that the parent took.
            const Place* taker = &place;
            while (taker->inherit == Inherit::compensated) taker = &places_[taker->parent];
            if (taker->inherit == Inherit::after_rotation) local.scale *= nodes[taker->parent].scale;
        }
        out_pose[place.joint] = local;
        if (!place.is_split) continue;
        out_pose[place.joint].scale = glm::vec3(1.0f);
        out_pose[place.scaled_joint] = {.scale = local.scale};
    }
}

}  // namespace sinew
