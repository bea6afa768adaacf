#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

struct Origin;
struct Skeleton;

/// -1 if `name` is not there.
[[nodiscard]] int index_of(std::span<const std::string> names, std::string_view name) noexcept;

/// For example: unknown clip "wlak"; did you mean "walk"?
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name,
                                       std::span<const std::string> known);

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

/// Throws SpecError, naming the nearest joint, if there is none.
[[nodiscard]] int joint_named(const Skeleton& skeleton, const std::string& name, const Origin& origin);

}  // namespace sinew
