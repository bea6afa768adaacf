#include "sources/binding.h"

#include <map>

#include <fmt/core.h>

#include "sources/joint_names.h"

namespace sinew {
namespace {

/// Per node: whether any clip has keys for it, and whether they ever change its offset from its parent.
struct Keyed {
    std::vector<bool> animated;
    std::vector<bool> slides;
};

Keyed keyed_nodes(const SourceRig& rig) {
    Keyed keyed{std::vector<bool>(rig.nodes.size()), std::vector<bool>(rig.nodes.size())};
    for (const SourceClip& clip : rig.clips) {
        for (const NodeMotion& motion : clip.nodes) {
            keyed.animated[motion.node] = true;
            const glm::vec3 rest = rig.nodes[motion.node].rest.translation;
            for (const double share : {0.0, 0.3, 0.55, 0.8}) {
                const glm::vec3 offset = motion.tracks.at(clip.start + share * clip.duration).translation;
                if (glm::distance(offset, rest) > 0.1f * glm::length(rest)) keyed.slides[motion.node] = true;
            }
        }
    }
    return keyed;
}

/// A node that only holds a mesh gives up a name that it shares with a joint.
std::vector<std::string> joint_names_of(const SourceRig& rig) {
    std::vector<std::string> names;
    std::map<std::string, int> uses;
    for (const SourceNode& node : rig.nodes) ++uses[names.emplace_back(node.name)];
    for (const SourceMesh& mesh : rig.meshes) {
        const SourceNode& holder = rig.nodes[mesh.holder.node];
        if (uses[holder.name] > 1 && !holder.is_bone) names[mesh.holder.node] = holder.name + " (mesh)";
    }
    return names;
}

void link_through_anchor(NodeLink& link, const SourceRig& model, const std::vector<int>& anchors) {
    Affine anchor_from_parent;
    int above = model.nodes[link.target].parent;
    for (; above >= 0 && anchors[above] < 0; above = model.nodes[above].parent) {
        anchor_from_parent = to_affine(model.nodes[above].rest) * anchor_from_parent;
    }
    if (!is_invertible(anchor_from_parent)) return;
    link = {link.target, false, above < 0 ? -1 : anchors[above], inverse(anchor_from_parent)};
}

/// Sums over the bones that both skeletons have and that keep their length.
struct BoneComparison {
    float length = 0.0f;
    float turned = 0.0f;      ///< The length of those that point another way in their parent's space.
    float difference = 0.0f;  ///< Of lengths.
};

/// By node: whether it lies within the skin. An IK control hangs from the root, or moves nothing itself.
std::vector<bool> within_skin(const SourceRig& rig) {
    std::vector<bool> has_skin(rig.nodes.size(), std::ranges::none_of(rig.meshes, &SourceMesh::is_skinned));
    for (const SourceMesh& mesh : rig.meshes) {
        for (const Vertex& vertex : mesh.mesh.vertices) has_skin[mesh.bones[vertex.slots[0]].node] = true;
    }
    std::vector<bool> leads_to_skin = has_skin;
    for (std::size_t node = rig.nodes.size(); node-- > 0;) {
        if (leads_to_skin[node] && rig.nodes[node].parent >= 0) leads_to_skin[rig.nodes[node].parent] = true;
    }
    std::vector<bool> is_within(rig.nodes.size());
    for (std::size_t node = 0; node < rig.nodes.size(); ++node) {
        const int parent = rig.nodes[node].parent;
        if (parent < 0 || !has_skin[parent]) continue;
        has_skin[node] = true;
        is_within[node] = leads_to_skin[node];
    }
    return is_within;
}

/// A bone's offset from its parent in the two files.
struct Offsets {
    glm::vec3 ours;
    glm::vec3 theirs;

    [[nodiscard]] float longer() const { return std::max(glm::length(ours), glm::length(theirs)); }
    [[nodiscard]] bool agree() const { return glm::distance(ours, theirs) <= 0.01f * longer(); }
    [[nodiscard]] bool mirror(const Offsets& other) const {
        return std::abs(glm::length(ours) - glm::length(other.ours)) +
                   std::abs(glm::length(theirs) - glm::length(other.theirs)) <=
               0.01f * longer();
    }
};

BoneComparison compare_bones(const SourceRig& source, const SourceRig& model, const Binding& binding,
                             const Keyed& keyed) {
    const std::vector<bool> is_within = within_skin(model);
    std::vector<Offsets> bones;
    for (std::size_t index = 0; index < source.nodes.size(); ++index) {
        const SourceNode& node = source.nodes[index];
        const NodeLink& link = binding.nodes[index];
        if (link.target < 0 || !link.is_direct || node.parent < 0 || !keyed.animated[node.parent] ||
            keyed.slides[index] || !is_within[link.target])
            continue;
        // The first joints stand where the pose puts them, and are no measure of the body.
        const int parent = model.nodes[link.target].parent;
        if (model.nodes[parent].parent < 0 && !model.nodes[parent].is_bone) continue;
        bones.push_back({model.nodes[link.target].rest.translation, node.rest.translation});
    }

    // Another build differs in most bones, or alike on both sides. A pose stretches a few, and on one side.
    const bool mostly_agree = 2 * std::ranges::count_if(bones, &Offsets::agree) > std::ssize(bones);
    const float same_direction = std::cos(glm::radians(35.0f));
    BoneComparison sums;
    for (const Offsets& bone : bones) {
        sums.length += bone.longer();
        const auto is_twin = [&bone](const Offsets& other) { return &other != &bone && bone.mirror(other); };
        if (bone.agree() || (mostly_agree && std::ranges::none_of(bones, is_twin))) continue;
        const auto [ours, theirs] = bone;
        sums.difference += std::abs(glm::length(ours) - glm::length(theirs));
        if (glm::dot(ours, theirs) < same_direction * glm::length(ours) * glm::length(theirs))
            sums.turned += bone.longer();
    }
    return sums;
}

/// By node: the most nodes in a row, starting at one of its children, that are all `is_loose`.
std::vector<int> loose_chains(const SourceRig& rig, const std::vector<bool>& is_loose) {
    std::vector<int> lengths(rig.nodes.size());
    for (std::size_t node = lengths.size(); node-- > 0;) {
        const int parent = rig.nodes[node].parent;
        if (parent >= 0 && is_loose[node]) lengths[parent] = std::max(lengths[parent], lengths[node] + 1);
    }
    return lengths;
}

/// Whether both have a limb under some joint, but by other names, so that matching names would leave it still.
bool has_renamed_limb(const SourceRig& source, const SourceRig& model, const Binding& binding, const Keyed& keyed) {
    constexpr int limb_length = 3;
    std::vector<bool> loose_in_source = keyed.animated;
    std::vector<bool> loose_in_model(model.nodes.size(), true);
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        if (const int target = binding.nodes[node].target; target >= 0)
            loose_in_source[node] = loose_in_model[target] = false;
    }
    const std::vector<int> theirs = loose_chains(source, loose_in_source);
    const std::vector<int> ours = loose_chains(model, loose_in_model);
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        const int target = binding.nodes[node].target;
        if (target >= 0 && std::min(theirs[node], ours[target]) >= limb_length) return true;
    }
    return false;
}

}  // namespace

Binding bind_to_itself(const SourceRig& rig) {
    Binding binding;
    for (int node = 0; node < static_cast<int>(rig.nodes.size()); ++node) binding.nodes.push_back({node});
    for (int morph = 0; morph < static_cast<int>(rig.morphs.size()); ++morph) binding.morphs.push_back(morph);
    return binding;
}

Binding bind_by_name(const SourceRig& source, const SourceRig& model) {
    const NameMatches matches = match_names(joint_names_of(source), joint_names_of(model));
    const std::vector<bool> animated = keyed_nodes(source).animated;
    Binding binding{{}, match_names(channel_names(source), channel_names(model)).targets, matches.ambiguous};

    // Nodes above the body are packaging, and may differ between files even when their names agree.
    std::vector<bool> in_body(source.nodes.size());
    std::vector<int> anchors(model.nodes.size(), -1);
    for (int node = 0; node < static_cast<int>(source.nodes.size()); ++node) {
        const int parent = source.nodes[node].parent;
        const int target = matches.targets[node];
        in_body[node] =
            animated[node] || (parent >= 0 && in_body[parent]) || (target >= 0 && model.nodes[target].is_bone);
        if (in_body[node] && target >= 0) anchors[target] = node;
        binding.nodes.push_back({target});
    }
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        NodeLink& link = binding.nodes[node];
        if (link.target < 0) continue;
        const int theirs = source.nodes[node].parent;
        const int ours = model.nodes[link.target].parent;
        const bool same_parent = ours < 0 ? theirs < 0 : theirs >= 0 && anchors[ours] == theirs;
        if (!same_parent) link_through_anchor(link, model, anchors);
    }
    return binding;
}

bool is_another_skeleton(const SourceRig& source, const SourceRig& model, const Binding& binding) {
    const Keyed keyed = keyed_nodes(source);
    std::size_t animated = 0;
    std::size_t matched = 0;
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        if (!keyed.animated[node] || source.nodes[node].is_equipment) continue;
        ++animated;
        if (binding.nodes[node].target >= 0) ++matched;
    }
    const std::size_t bones =
        std::count_if(model.nodes.begin(), model.nodes.end(), [](const auto& n) { return n.is_bone; });
    const std::size_t possible = std::min(animated, bones > 0 ? bones : model.nodes.size());
    if (2 * matched <= possible && possible > 0) return true;
    if (has_renamed_limb(source, model, binding, keyed)) return true;

    const BoneComparison sums = compare_bones(source, model, binding, keyed);
    return sums.turned > 0.1f * sums.length || sums.difference > 0.05f * sums.length;
}

std::vector<std::string> channel_names(const SourceRig& rig) {
    std::map<std::string, int> uses;
    for (const SourceMorph& morph : rig.morphs) ++uses[morph.name];
    std::vector<std::string> names;
    for (const SourceMorph& morph : rig.morphs) {
        std::string name = morph.name.empty() ? std::to_string(morph.index) : morph.name;
        if (morph.name.empty() || uses[name] > 1) name = fmt::format("{}.{}", rig.nodes[morph.node].name, name);
        names.push_back(std::move(name));
    }
    number_repeated_names(names);
    return names;
}

}  // namespace sinew
