#include "project/edits.h"

#include <algorithm>
#include <map>

#include "project/default_graph.h"
#include "project/resolve.h"

namespace sinew {
namespace {

/// Makes the base layer play each role's clip in `document` wherever it played that role's clip in `before`.
void swap_role_clips(const CharacterFile& before, CharacterFile& document) {
    std::map<std::string, std::string> names;
    for (const RoleSpec& role : before.roles) {
        const std::string now = document.role(role.name);
        const bool keeps_a_role = std::ranges::count(document.roles, role.clip, &RoleSpec::clip) > 0;
        const bool was_shared = std::ranges::count(before.roles, role.clip, &RoleSpec::clip) > 1;
        if (!role.clip.empty() && !now.empty() && !(was_shared && keeps_a_role)) names.emplace(role.clip, now);
    }
    if (!document.graph.layers.empty()) rename_clips(document.graph.layers.front().root, names);
}

/// The base layer of `before`, playing the clips that the roles have in `after`. A renamed clip leaves it so.
LayerSpec with_role_clips(const CharacterFile& before, CharacterFile after) {
    after.graph = before.graph;
    swap_role_clips(before, after);
    return after.graph.layers.empty() ? LayerSpec() : after.graph.layers.front();
}

/// Whether an entry was detected, and has been left as it was.
template <class Spec>
bool is_detected(const Spec& entry, const std::vector<Spec>& authored, const std::vector<Spec>& before) {
    return std::ranges::count(authored, entry.name, &Spec::name) == 0 && std::ranges::count(before, entry) > 0;
}

bool refers_to(const CharacterFile& file, const std::string& clip) {
    const auto is_made_from = [&clip](const ClipSpec& spec) {
        return (spec.from == clip && !spec.borrowed) || (spec.additive && spec.additive->reference == clip);
    };
    return std::ranges::count(file.roles, clip, &RoleSpec::clip) > 0 || std::ranges::any_of(file.clips, is_made_from) ||
           std::ranges::any_of(file.graph.layers, [&clip](const LayerSpec& layer) { return layer.root.plays(clip); });
}

}  // namespace

void rename_clips(NodeSpec& node, const std::map<std::string, std::string>& names) {
    const auto rename = [&names](std::string& clip) { clip = names.contains(clip) ? names.at(clip) : clip; };
    if (auto* played = node.as<ClipNodeSpec>()) rename(played->clip);
    if (auto* matching = node.as<MatchingNodeSpec>()) {
        for (TakeSpec& take : matching->takes) rename(take.clip);
    }
    for (NodeSpec& child : node.children) rename_clips(child, names);
}

CharacterFile with_changes(const CharacterFile& authored, const CharacterFile& before, CharacterFile after) {
    if (after.model == before.model) after.model = authored.model;
    if (after.post.lean == before.post.lean) after.post.lean = authored.post.lean;
    if (after.post.constraints == before.post.constraints) after.post.constraints = authored.post.constraints;
    if (after.post.springs == before.post.springs) after.post.springs = authored.post.springs;
    GraphSpec& graph = after.graph;
    const auto base_of = [](const GraphSpec& any) { return any.layers.empty() ? LayerSpec() : any.layers.front(); };
    if (!lacks_base_layer(authored.graph)) {
        if (graph == before.graph) swap_role_clips(before, after);
    } else if (base_of(graph) == base_of(before.graph) || base_of(graph) == with_role_clips(before, after)) {
        if (graph.layers.size() == 1 && authored.graph.layers.empty()) graph.layers.clear();
        if (!graph.layers.empty())
            graph.layers.front() = authored.graph.layers.empty() ? LayerSpec{.name = "base"} : base_of(authored.graph);
        std::erase_if(graph.parameters, [&](const ParameterSpec& each) {
            return is_detected(each, authored.graph.parameters, before.graph.parameters);
        });
    }
    std::erase_if(after.roles, [&](const RoleSpec& role) { return is_detected(role, authored.roles, before.roles); });

    // A detected clip stays if something of the user's names it. Later ones may be made from earlier ones.
    for (std::size_t index = after.clips.size(); index-- > 0;) {
        const ClipSpec& clip = after.clips[index];
        if (is_detected(clip, authored.clips, before.clips) && !refers_to(after, clip.name))
            after.clips.erase(after.clips.begin() + static_cast<std::ptrdiff_t>(index));
    }
    return after;
}

}  // namespace sinew
