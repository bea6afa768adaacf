#include "import/source_rig.h"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {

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

const SourceMap* SourceMaterial::find(MapUse use) const noexcept {
    const auto found = std::ranges::find(maps, use, &SourceMap::use);
    return found == maps.end() ? nullptr : &*found;
}

void SourceRig::report(Severity severity, std::string message, std::string clip, std::string joint) {
    Problem problem{severity, file, std::move(message), std::move(clip), std::nullopt, std::move(joint)};
    if (std::find(problems.begin(), problems.end(), problem) == problems.end()) problems.push_back(std::move(problem));
}

int SourceRig::add_morph(SourceMorph morph) {
    if (morphs.size() == limits::morph_targets) {
        throw Error(fmt::format("it has more than the limit of {} morph targets", limits::morph_targets));
    }
    morphs.push_back(std::move(morph));
    return static_cast<int>(morphs.size()) - 1;
}

void SourceRig::set_rest(int node, const Affine& matrix) {
    const Transform rest = nodes[node].rest = split_matrix(matrix);
    const Affine again = to_affine(rest);
    float error = 0.0f;
    for (int row = 0; row < 3; ++row) error += glm::distance(matrix.rows[row], again.rows[row]);
    if (!(error > 0.01f * glm::length(rest.scale))) return;
    const std::string& name = nodes[node].name;
    report(Severity::warning, fmt::format("the transform of \"{}\" has a shear, which is dropped", name), {}, name);
}

std::string clip_refusal(double seconds, std::size_t frames, std::size_t joints, std::size_t channels) {
    if (!(seconds <= limits::clip_seconds)) return fmt::format("it lasts {:g} s, and the limit is 1 hour", seconds);
    const std::size_t bytes = frames * (joints * sizeof(Transform) + channels * sizeof(float));
    if (bytes <= limits::decoded_clip_bytes) return {};
    return fmt::format("it would take {} MiB decoded, and the limit is {} MiB", bytes / limits::mebibyte,
                       limits::decoded_clip_bytes / limits::mebibyte);
}

Transform split_matrix(const Affine& matrix) noexcept {
    Transform transform = decompose(matrix);
    if (transform.scale.x < 0.0f) {
        transform.scale *= glm::vec3(1.0f, -1.0f, -1.0f);
        transform.rotation *= glm::quat(0.0f, left_axis);
    }
    return transform;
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
