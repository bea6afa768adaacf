#include "compress/tracks.h"

#include <algorithm>
#include <cmath>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "pose/packed_tracks.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

using ShortRotation = ScalarTracks::ShortRotation;

/// Only the direction matters, so the largest part is given the whole range.
ShortRotation to_shorts(const glm::dquat& rotation) {
    const glm::dvec4 parts(rotation.x, rotation.y, rotation.z, rotation.w);
    const glm::dvec4 sizes = glm::abs(parts);
    const double factor = (rotation.w < 0.0 ? -INT16_MAX : INT16_MAX) / std::max({sizes.x, sizes.y, sizes.z, sizes.w});
    ShortRotation shorts{};
    for (int part = 0; part < 4; ++part) shorts[part] = static_cast<std::int16_t>(std::lround(parts[part] * factor));
    return shorts;
}

glm::dquat from_shorts(const ShortRotation& shorts) {
    return glm::normalize(glm::dquat(shorts[3], shorts[0], shorts[1], shorts[2]));
}

glm::dvec3 project(const glm::dquat& rotation) {
    return glm::dvec3(rotation.x, rotation.y, rotation.z) / (rotation.w + std::copysign(1.0, rotation.w));
}

/// The eigenvector of a covariance with the largest eigenvalue, by repeated squaring; zero if there is none.
glm::dvec3 widest_axis(glm::dmat3 spread) {
    for (int round = 0; round < 12; ++round) {
        const double trace = spread[0][0] + spread[1][1] + spread[2][2];
        if (!(trace > 1e-14)) return glm::dvec3(0.0);
        spread = (spread / trace) * (spread / trace);
    }
    return glm::normalize(std::max({spread[0], spread[1], spread[2]},
                                   [](const auto& a, const auto& b) { return glm::dot(a, a) < glm::dot(b, b); }));
}

ScalarTracks::Basis find_basis(std::span<const glm::dquat> rotations) {
    glm::dquat mean(0.0, 0.0, 0.0, 0.0);
    for (const glm::dquat& each : rotations) mean = mean + (glm::dot(mean, each) < 0.0 ? -each : each);
    mean = glm::normalize(mean);

    glm::dmat3 spread(0.0);
    for (const glm::dquat& each : rotations) {
        const glm::dvec3 point = project(glm::conjugate(mean) * each);
        spread += glm::outerProduct(point, point) / static_cast<double>(rotations.size());
    }
    const glm::dvec3 first = widest_axis(spread);
    if (first == glm::dvec3(0.0)) return {.before = to_shorts(mean)};

    const glm::dmat3 across = glm::dmat3(1.0) - glm::outerProduct(first, first);
    glm::dvec3 second = widest_axis(across * spread * across);
    if (second == glm::dvec3(0.0)) second = std::abs(first.x) < 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    second = glm::normalize(across * second);
    const glm::dquat axes = glm::quat_cast(glm::dmat3(first, second, glm::cross(first, second)));
    return {to_shorts(mean * axes), to_shorts(glm::conjugate(axes))};
}

}  // namespace

ScalarTracks::ScalarTracks(const RawClip& clip)
    : shape{clip.joint_count, clip.channel_count},
      frame_count(clip.frame_count),
      duration(clip.duration),
      tracks(clip.joint_count * tracks_per_joint + clip.channel_count, {std::vector<double>(clip.frame_count)}) {
    std::vector<glm::dquat> rotations(frame_count);
    for (int joint = 0; joint < shape.joints; ++joint) {
        for (int frame = 0; frame < frame_count; ++frame) {
            rotations[frame] = glm::normalize(glm::dquat(clip.pose(frame)[joint].rotation));
        }
        const Basis& basis = bases.emplace_back(find_basis(rotations));
        const glm::dquat undo_before = glm::conjugate(from_shorts(basis.before));
        const glm::dquat undo_after = glm::conjugate(from_shorts(basis.after));
        Track* own = &tracks[joint * tracks_per_joint];
        for (int frame = 0; frame < frame_count; ++frame) {
            const Transform& local = clip.pose(frame)[joint];
            const std::array parts{project(undo_before * rotations[frame] * undo_after), glm::dvec3(local.translation),
                                   glm::dvec3(local.scale) - 1.0};
            for (int track = 0; track < tracks_per_joint; ++track)
                own[track].values[frame] = parts[track / 3][track % 3];
        }
        const std::array bits{step_rotation, step_translation, step_scale};
        for (int track = 0; track < tracks_per_joint && !clip.stepped_joints.empty(); ++track) {
            own[track].is_stepped = (clip.stepped_joints[joint] & bits[track / 3]) != 0;
        }
    }
    for (int channel = 0; channel < shape.channels; ++channel) {
        Track& track = tracks[shape.joints * tracks_per_joint + channel];
        for (int frame = 0; frame < frame_count; ++frame) track.values[frame] = clip.channels(frame)[channel];
        track.is_stepped = !clip.stepped_channels.empty() && clip.stepped_channels[channel] != 0;
    }
    for (Track& track : tracks) {
        const auto [low, high] = std::minmax_element(track.values.begin(), track.values.end());
        track.low = *low;
        track.high = *high;
    }
}

glm::vec3 ScalarTracks::axis(int joint, int part) const {
    return glm::mat3_cast(glm::conjugate(from_shorts(bases[joint].after)))[part];
}

}  // namespace sinew
