#include "app/scene/scenes/bodies/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "app/scene/actor.h"

namespace sinew {
namespace {

constexpr float last_start = 999.0f;

}  // namespace

std::vector<Control> start_controls() {
    return {{.name = "start", .label = "Start", .range = {0.0f, last_start}, .help = "Each number is another start."},
            {.kind = Control::Kind::button, .name = "again", .label = "Next start", .key = "R"}};
}

bool Rehearsal::begins(float start, bool moves_on) noexcept {
    const int number = static_cast<int>(std::clamp(start, 0.0f, last_start));
    const bool is_new = std::exchange(start_, number) != number;
    run_ = is_new ? 0 : run_ + (moves_on ? 1 : 0);
    return is_new || moves_on;
}

float locator_gap(const Actor& actor, std::string_view locator, const glm::vec3& place) {
    const std::optional<LocatorId> id = actor.instance.character().find_locator(locator);
    const std::optional<Transform> found = id ? actor.instance.locator(*id) : std::nullopt;
    if (!found) return -1.0f;
    const glm::vec3 miss = transform_point(to_affine(actor.placement()), found->translation) - place;
    return std::hypot(miss.x, miss.z);
}

Readout gap_readout(float gap) {
    return {"Locator gap", gap < 0.0f ? "on the way" : fmt::format("{:.1f} mm", 1000.0f * gap)};
}

}  // namespace sinew
