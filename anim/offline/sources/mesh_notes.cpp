#include "sources/mesh_notes.h"

#include <map>
#include <set>
#include <utility>

#include "import/text.h"

namespace sinew {
namespace {

/// Unity's and Unreal's convention: "Body_LOD2" is level 2 of "body_". The level is -1 for any other name.
std::pair<std::string, int> named_level(const std::string& name) {
    const std::string lower = lower_case(name);
    const std::size_t digit = lower.size() - 1;
    if (lower.size() < 4 || lower.compare(digit - 3, 3, "lod") != 0 || lower[digit] < '0' || lower[digit] > '9')
        return {{}, -1};
    return {lower.substr(0, digit - 3), lower[digit] - '0'};
}

}  // namespace

std::vector<MeshNote> note_meshes(const SourceRig& rig) {
    std::vector<MeshNote> notes;
    std::vector<std::string> groups;
    std::map<std::string, std::set<int>> levels;
    for (const SourceMesh& mesh : rig.meshes) {
        MeshNote& note = notes.emplace_back(MeshNote{rig.nodes[mesh.holder.node].name, mesh.is_skinned});
        std::string& group = groups.emplace_back();
        int level = -1;
        for (int node = mesh.holder.node; node >= 0; node = rig.nodes[node].parent) {
            const SourceNode& above = rig.nodes[node];
            const auto [stem, named] = named_level(above.name);
            // Artists hide all levels but one to see what they are doing.
            note.is_hidden |= above.is_hidden && named < 0;
            if (above.detail >= 0)
                std::tie(group, level) = std::pair("group " + std::to_string(above.parent), above.detail);
            if (level < 0) std::tie(group, level) = std::pair(stem, named);
        }
        note.first_detail = level;
        if (level >= 0) levels[group].insert(level);
    }
    for (std::size_t mesh = 0; mesh < notes.size(); ++mesh) {
        MeshNote& note = notes[mesh];
        const int level = std::exchange(note.first_detail, 0);
        if (level < 0) continue;
        // A level also stands in for those that its group lacks.
        const std::set<int>& group = levels[groups[mesh]];
        if (level != *group.begin()) note.first_detail = level;
        if (const auto next = group.upper_bound(level); next != group.end()) note.last_detail = *next - 1;
    }
    return notes;
}

}  // namespace sinew
