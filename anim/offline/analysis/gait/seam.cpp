#include "analysis/gait/seam.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/body/geometry.h"
#include "analysis/gait/probes.h"
#include "analysis/gait/root_motion.h"

namespace sinew {
namespace {

Probes extrapolated(const Probes& from, Probes through) {
    for (std::size_t i = 0; i < from.points.size(); ++i) through.points[i] = 2.0f * through.points[i] - from.points[i];
    return through;
}

/// Vertex animation shows one whole frame at a time, as a morph weight of 1.
bool is_flip_book(const RawClip& clip) {
    const auto page = [&clip](int frame) {
        const auto weights = clip.channels(frame);
        const auto shown = std::find_if(weights.begin(), weights.end(), [](float weight) { return weight > 0.999f; });
        const auto hidden = std::count_if(weights.begin(), weights.end(), [](float weight) { return weight < 0.001f; });
        return shown != weights.end() && hidden + 1 == clip.channel_count ? shown - weights.begin() : -1;
    };
    return clip.channel_count > 2 && page(0) >= 0 && page(1) >= 0 && page(clip.frame_count - 1) >= 0 &&
           page(0) != page(clip.frame_count - 1);
}

bool differ(const Transform& a, const Transform& b) {
    const float size = glm::length(a.translation) + 1e-3f;
    const glm::quat turn = a.rotation - (glm::dot(a.rotation, b.rotation) < 0.0f ? -b.rotation : b.rotation);
    return glm::distance(a.translation, b.translation) > 1e-5f * size || glm::dot(turn, turn) > 1e-10f ||
           glm::distance(a.scale, b.scale) > 1e-5f * glm::length(a.scale);
}

}  // namespace

Seam measure_seam(const AnalysedRig& rig, const RawClip& clip) {
    const int end = clip.frame_count - 1;
    if (end < 1) return {.is_closed = true};
    if (!rig.has_body() && is_flip_book(clip)) return {.lacks_last_frame = true};
    const Probes first = probe(rig, clip, 0);
    const Probes second = probe(rig, clip, 1);
    const Probes before_last = probe(rig, clip, end - 1);
    Probes last = probe(rig, clip, end);
    const float height = rig.body.height;
    const float gap = distance(last, first);
    const float step = 0.5f * (distance(first, second) + distance(before_last, last));
    const Probes next = extrapolated(before_last, last);
    const float miss = std::min(distance(next, first), distance(extrapolated(second, first), last));

    Seam seam;
    seam.lacks_last_frame =
        end > 2 && gap > std::max(0.5f * step, 2e-5f * height) && gap < 1.7f * step && miss < 0.7f * gap;
    const float allowed = rig.has_body() ? std::clamp(0.6f * step, 0.012f * height, 0.03f * height) : 0.002f * height;
    seam.is_closed = seam.lacks_last_frame || gap <= allowed;
    seam.is_near = gap < 0.06f * height;
    if (seam.lacks_last_frame) return seam;
    for (std::size_t i = 0; i < first.points.size(); ++i) {
        const float jump = glm::distance(first.points[i], last.points[i]);
        if (jump <= seam.gap) continue;
        seam.gap = jump;
        seam.joint = first.joints[i];
    }
    return seam;
}

std::pair<int, int> live_frames(const AnalysedRig& rig, const RawClip& clip) {
    std::pair<int, int> frames{0, clip.frame_count - 1};
    if (clip.frame_count < 8) return frames;
    const float height = rig.body.height;
    const bool loops = distance(probe(rig, clip, 0), probe(rig, clip, frames.second)) < 1e-4f * height;
    const auto is_stray = [&](int frame, int inwards) {
        const Probes second = probe(rig, clip, frame + inwards);
        const Probes third = probe(rig, clip, frame + 2 * inwards);
        const float outer = distance(probe(rig, clip, frame), second);
        const float inner = distance(second, third);
        const float innermost = distance(third, probe(rig, clip, frame + 3 * inwards));
        const bool is_doubled = outer < 1e-3f * inner && inner > 0.004f * height && inner > 0.7f * innermost;
        const bool is_jump = outer > 0.06f * height && outer > 6.0f * std::max(inner, innermost);
        return loops ? is_doubled : is_jump && rig.has_body();
    };
    if (is_stray(frames.first, 1)) ++frames.first;
    if (is_stray(frames.second, -1)) --frames.second;
    return frames;
}

int start_of_final_hold(const RawClip& clip) noexcept {
    constexpr int shortest_hold = 4;  // Frames.
    const int end = clip.frame_count - 1;
    const auto is_as_last = [&](int frame) {
        return std::ranges::equal(clip.pose(frame), clip.pose(end), std::not_fn(differ)) &&
               std::ranges::equal(clip.channels(frame), clip.channels(end));
    };
    int start = end;
    while (start > 0 && is_as_last(start - 1)) --start;
    return start > shortest_hold && end - start >= shortest_hold ? start : end;
}

bool is_still(const RawClip& clip) noexcept {
    for (int frame = 1; frame < clip.frame_count; ++frame) {
        for (int joint = 0; joint < clip.joint_count; ++joint) {
            if (differ(clip.pose(0)[joint], clip.pose(frame)[joint])) return false;
        }
        if (!std::equal(clip.channels(0).begin(), clip.channels(0).end(), clip.channels(frame).begin())) return false;
    }
    return true;
}

void append_closing_frame(const AnalysedRig& rig, RawClip& clip) {
    const int end = clip.frame_count - 1;
    const auto place = [&](int frame) { return probe(rig, clip, frame).place; };
    const glm::vec3 last_step = 0.5f * (place(1) - place(0) + place(end) - place(end - 1));
    glm::vec3 travel = place(end) + last_step - place(0);
    if (glm::length(travel) < 0.1f * rig.leg_length) travel = glm::vec3(0.0f);
    const std::vector<int> carriers = travel == glm::vec3(0.0f) ? std::vector<int>{} : find_carriers(rig, clip);

    clip.duration += clip.duration / static_cast<float>(end);
    ++clip.frame_count;
    clip.transforms.resize(clip.transforms.size() + clip.joint_count);
    clip.channel_values.resize(clip.channel_values.size() + clip.channel_count);
    std::copy_n(clip.transforms.begin(), clip.joint_count, clip.pose(end + 1).begin());
    std::copy_n(clip.channel_values.begin(), clip.channel_count, clip.channels(end + 1).begin());
    move_body(rig, carriers, {travel}, clip.pose(end + 1));
}

void close_seam(RawClip& clip, float seconds) noexcept {
    const int end = clip.frame_count - 1;
    if (end < 1 || !(clip.duration > 0.0f)) return;
    const int span = std::clamp(static_cast<int>(std::lround(seconds / clip.time_of(1))), 1, end);
    const auto share_at = [&](int frame) {
        const float share = static_cast<float>(frame - (end - span)) / static_cast<float>(span);
        return span == end ? share : glm::smoothstep(0.0f, 1.0f, share);
    };
    for (int joint = 0; joint < clip.joint_count; ++joint) {
        const Transform first = clip.pose(0)[joint];
        const Transform last = clip.pose(end)[joint];
        const bool steps = !clip.stepped_joints.empty() && clip.stepped_joints[joint] != 0;
        const glm::vec3 turn = to_rotation_vector(first.rotation * glm::conjugate(last.rotation));
        for (int frame = end - span + 1; frame < end && !steps && differ(first, last); ++frame) {
            Transform& key = clip.pose(frame)[joint];
            key.translation += share_at(frame) * (first.translation - last.translation);
            key.rotation = glm::normalize(from_rotation_vector(share_at(frame) * turn) * key.rotation);
            key.scale += share_at(frame) * (first.scale - last.scale);
        }
        clip.pose(end)[joint] = first;
    }
    for (int channel = 0; channel < clip.channel_count; ++channel) {
        const float gap = clip.channels(0)[channel] - clip.channels(end)[channel];
        const bool steps = !clip.stepped_channels.empty() && clip.stepped_channels[channel] != 0;
        for (int frame = end - span + 1; frame < end && !steps; ++frame)
            clip.channels(frame)[channel] += share_at(frame) * gap;
        clip.channels(end)[channel] = clip.channels(0)[channel];
    }
}

}  // namespace sinew
