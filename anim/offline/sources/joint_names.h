#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// Lower case, without a prefix such as `mixamorig:`, `mixamorig_` or `Armature|`, and without spaces,
/// underscores, dots or hyphens. Digits and letters of any script stay.
[[nodiscard]] std::string normalise_joint_name(std::string_view name);

struct NameMatches {
    std::vector<int> targets;            ///< For each source name, the index of its target, or -1.
    std::vector<std::string> ambiguous;  ///< Source names left unmatched because several names fit.
};

/// Pairs equal names first, and then those that normalise alike. No target is used twice.
[[nodiscard]] NameMatches match_names(std::span<const std::string> sources, std::span<const std::string> targets);

/// The first to have a name keeps it; the others gain `.2`, `.3` and so on.
void number_repeated_names(std::span<std::string> names);

}  // namespace sinew
