#include "sources/joint_names.h"

#include <unordered_map>

#include "import/text.h"

namespace sinew {
namespace {

/// Exporters that forbid a colon write Mixamo's namespace as `mixamorig_`, `mixamorig7_` or plain `mixamorig`.
std::string_view without_mixamo_prefix(std::string_view name) {
    constexpr std::string_view prefix = "mixamorig";
    if (!name.starts_with(prefix)) return name;
    const std::size_t start = name.find_first_not_of("0123456789", prefix.size());
    return start == std::string_view::npos ? name : name.substr(start);
}

}  // namespace

std::string normalise_joint_name(std::string_view name) {
    const std::size_t separator = name.find_last_of(":|");
    if (separator != std::string_view::npos && separator + 1 < name.size()) name.remove_prefix(separator + 1);
    const std::string lower = lower_case(name);
    std::string result(without_mixamo_prefix(lower));
    std::erase_if(result, [](char letter) { return letter == ' ' || letter == '_' || letter == '.' || letter == '-'; });
    return result.empty() ? lower : result;
}

NameMatches match_names(std::span<const std::string> sources, std::span<const std::string> targets) {
    NameMatches matches{std::vector<int>(sources.size(), -1)};
    std::unordered_map<std::string_view, int> unused;
    for (std::size_t target = 0; target < targets.size(); ++target) unused.emplace(targets[target], target);

    struct Candidates {
        int sources = 0;
        std::vector<int> targets;
    };
    std::unordered_map<std::string, Candidates> alike;
    for (std::size_t source = 0; source < sources.size(); ++source) {
        if (const auto same = unused.extract(sources[source])) {
            matches.targets[source] = same.mapped();
        } else {
            ++alike[normalise_joint_name(sources[source])].sources;
        }
    }
    for (const auto& [name, target] : unused) alike[normalise_joint_name(name)].targets.push_back(target);

    for (std::size_t source = 0; source < sources.size(); ++source) {
        if (matches.targets[source] >= 0) continue;
        const Candidates& candidates = alike[normalise_joint_name(sources[source])];
        if (candidates.sources == 1 && candidates.targets.size() == 1) {
            matches.targets[source] = candidates.targets.front();
        } else if (!candidates.targets.empty()) {
            matches.ambiguous.push_back(sources[source]);
        }
    }
    return matches;
}

void number_repeated_names(std::span<std::string> names) {
    std::unordered_map<std::string, int> uses;
    for (const std::string& name : names) uses.emplace(name, 0);
    for (std::string& name : names) {
        int& count = uses[name];
        if (++count == 1) continue;
        while (uses.contains(name + "." + std::to_string(count))) ++count;
        name += "." + std::to_string(count);
        uses.emplace(name, 1);
    }
}

}  // namespace sinew
