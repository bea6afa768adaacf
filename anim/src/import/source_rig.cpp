#include "import/source_rig.h"

#include <cmath>
#include <limits>

namespace sinew {

TransformTracks TransformTracks::constant(const Transform& transform) {
    return {Track<glm::vec3>::constant(transform.translation), Track<glm::quat>::constant(transform.rotation),
            Track<glm::vec3>::constant(transform.scale)};
}

Transform NodeMotion::at(double time, double slack) const noexcept {
    const auto value = [time, slack](const TransformTracks& part) {
        return Transform{part.translation.at(time, slack), part.rotation.at(time, slack), part.scale.at(time, slack)};
    };
    Transform result = value(parts.front());
    for (std::size_t part = 1; part < parts.size(); ++part) result = concatenate(result, value(parts[part]));
    return result;
}

void SourceClip::fit_to_keys() {
    double first = std::numeric_limits<double>::infinity();
    double last = -first;
    // A lone key holds for all time, so when it falls says nothing.
    for_each_track(*this, [&](const auto& track, int) {
        if (!track.moves()) return;
        for (const double time : track.times) {
            if (!std::isfinite(time)) continue;
            first = std::min(first, time);
            last = std::max(last, time);
        }
    });
    start = first <= last ? first : 0.0;
    duration = first <= last ? last - first : 0.0;
}

void SourceRig::report(Severity severity, std::string message, std::string clip, std::string joint) {
    Problem problem{severity, file, std::move(message), std::move(clip), std::nullopt, std::move(joint)};
    if (std::find(problems.begin(), problems.end(), problem) == problems.end()) problems.push_back(std::move(problem));
}

Transform concatenate(const Transform& outer, const Transform& inner) noexcept {
    return {outer.translation + outer.rotation * (outer.scale * inner.translation), outer.rotation * inner.rotation,
            outer.scale * inner.scale};
}

bool is_uniform(const glm::vec3& scale) noexcept {
    return std::max(std::abs(scale.y - scale.x), std::abs(scale.z - scale.x)) <= 1e-3f * std::abs(scale.x);
}

bool is_invertible(const Affine& matrix) noexcept {
    float volume = 1.0f;
    for (const glm::vec4& row : matrix.rows) {
        if (!std::isfinite(row.w)) return false;
        volume *= glm::length(glm::vec3(row));
    }
    return std::isnormal(volume) && std::abs(determinant(matrix)) > 1e-6f * volume;
}

}  // namespace sinew
