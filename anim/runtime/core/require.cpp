#include "core/require.h"
#include "core/failure.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace sinew {

void require_within(float value, float least, float most, const char* field, const Origin& origin) {
    if (value >= least && value <= most) return;
    std::array<char, 160> cause{};
    std::snprintf(cause.data(), cause.size(), "%s is %g, but must be from %g to %g", field, value, least, most);
    raise_error(SpecError(origin, cause.data()));
}

void require_unique(std::vector<std::string> names, const char* kind, const Origin& origin) {
    std::sort(names.begin(), names.end());
    if (!names.empty() && names.front().empty())
        raise_error(SpecError(origin, std::string("a ") + kind + " has no name"));
    const auto twice = std::adjacent_find(names.begin(), names.end());
    if (twice != names.end())
        raise_error(SpecError(origin, std::string("more than one ") + kind + " is named \"" + *twice + "\""));
}

}  // namespace sinew
