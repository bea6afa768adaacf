#include "sinew/names.h"
#include "core/failure.h"
#include "sinew/skeleton.h"
#include "sinew/spec.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace sinew {
namespace {

/// Levenshtein distance, blind to case. Only the start of a very long name is compared.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    constexpr std::size_t longest = 128;
    a = a.substr(0, longest);
    b = b.substr(0, longest);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[i - 1]));
            const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)});
            diagonal = row[i];
            row[i] = best;
        }
    }
    return row.back();
}

}  // namespace

int index_of(std::span<const std::string> names, std::string_view name) noexcept {
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known) {
    const std::string message = "unknown " + std::string(kind) + " \"" + std::string(name) + "\"; ";
    if (known.empty()) return message + "there are none";
    const auto nearest = std::min_element(known.begin(), known.end(), [name](const auto& a, const auto& b) {
        return edit_distance(name, a) < edit_distance(name, b);
    });
    return message + "did you mean \"" + *nearest + "\"?";
}

int joint_named(const Skeleton& skeleton, const std::string& name, const Origin& origin) {
    const int joint = skeleton.find_joint(name);
    if (joint == no_joint) raise_error(SpecError(origin, unknown_name("joint", name, skeleton.names)));
    return joint;
}

}  // namespace sinew
