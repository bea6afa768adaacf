#include <algorithm>
#include <cmath>

#include "sinew/matching.h"
#include "sinew/maths.h"

namespace sinew {

std::optional<glm::ivec2> TakeCoverage::cell_at(float speed, float turn_rate) const noexcept {
    const float column = std::round(turn_rate / turn_step) + 0.5f * (turn_cells - 1);
    const float row = std::round(speed / speed_step);
    if (!(column >= 0.0f && column < turn_cells && row >= 0.0f && row < speed_cells)) return std::nullopt;
    return glm::ivec2(column, row);
}

TakeCoverage coverage_of(const Description& description, const MatchingNodeSpec& node, std::string_view tag) {
    constexpr float span = 0.4f;  // Seconds; about a step.
    constexpr float step = 0.1f;
    TakeCoverage coverage{.speed_step = 0.5f * std::sqrt(std::max(description.body.hip_height, 1e-4f))};
    for (const TakeSpec& take : node.takes) {
        const Clip* clip = description.find_clip(take.clip);
        if (!clip || take.tag != tag) continue;
        const glm::vec2 range = glm::clamp(take.range.value_or(glm::vec2(0.0f, clip->duration)), 0.0f, clip->duration);
        for (int index = 0; index <= static_cast<int>((range.y - range.x - span) / step); ++index) {
            const Placement from = clip->root_at(range.x + step * static_cast<float>(index));
            const Placement to = clip->root_at(range.x + step * static_cast<float>(index) + span);
            const auto cell = coverage.cell_at(glm::distance(from.position, to.position) / span,
                                               glm::degrees(to.heading - from.heading) / span);
            if (cell) coverage.seconds[cell->y][cell->x] += step;
        }
    }
    return coverage;
}

}  // namespace sinew
