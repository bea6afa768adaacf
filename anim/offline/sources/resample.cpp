#include "sources/resample.h"

#include "sinew/error.h"

namespace sinew {
namespace {

constexpr float tolerance = 1e-3f;  // A share of the rig's size.
constexpr double finest_rate = 250.0;

/// A clip's exact pose on the target, at any time.
class ExactSampler {
public:
    ExactSampler(const SourceClip& clip, double start, const BoundFile& file, const SampleTarget& target)
        : clip_(clip), start_(start), file_(file), target_(target), nodes_(target.rig.nodes.size()) {
        for (const SourceNode& node : file.source->nodes) source_nodes_.push_back(node.rest);
    }

    void sample(double time, double slack, std::span<Transform> out_pose, std::span<float> out_channels) {
        time += start_;
        for (const NodeMotion& motion : clip_.nodes) source_nodes_[motion.node] = motion.tracks.at(time, slack);
        for (std::size_t node = 0; node < nodes_.size(); ++node) nodes_[node] = target_.rig.nodes[node].rest;
        for (const NodeMotion& motion : clip_.nodes) {
            const NodeLink& link = file_.binding->nodes[motion.node];
            if (link.target >= 0)
                nodes_[link.target] = link.is_direct ? source_nodes_[motion.node] : rehung(motion.node, link);
        }
        target_.layout.to_pose(nodes_, out_pose);
        for (const MorphMotion& motion : clip_.morphs) {
            const int channel = file_.binding->morphs[motion.morph];
            if (channel >= 0) out_channels[channel] = motion.weight.at(time, slack);
        }
    }

private:
    [[nodiscard]] Affine world_from(int node) const {
        Affine matrix;
        for (; node >= 0; node = file_.source->nodes[node].parent) matrix = to_affine(source_nodes_[node]) * matrix;
        return matrix;
    }

    [[nodiscard]] Transform rehung(int node, const NodeLink& link) const {
        const Affine anchor = world_from(link.anchor);
        if (!is_invertible(anchor)) return source_nodes_[node];
        const Affine parents = link.parent_from_anchor * inverse(anchor) * world_from(file_.source->nodes[node].parent);
        Transform result = concatenate(decompose(parents), source_nodes_[node]);
        result.scale = source_nodes_[node].scale;
        return result;
    }

    const SourceClip& clip_;
    double start_;
    const BoundFile& file_;
    const SampleTarget& target_;
    std::vector<Transform> source_nodes_;
    std::vector<Transform> nodes_;
};

void mark_steps(const SourceClip& clip, const Binding& binding, const JointLayout& layout, RawClip& raw) {
    const auto steps = [](const auto& track) { return track.moves() && track.interpolation == Interpolation::step; };
    for (const NodeMotion& motion : clip.nodes) {
        const int target = binding.nodes[motion.node].target;
        const TransformTracks& part = motion.tracks;
        if (target < 0 || !(steps(part.translation) || steps(part.rotation) || steps(part.scale))) continue;
        raw.stepped_joints.resize(raw.joint_count);
        if (steps(part.translation)) raw.stepped_joints[layout.joint_of(target)] |= step_translation;
        if (steps(part.rotation)) raw.stepped_joints[layout.joint_of(target)] |= step_rotation;
        if (steps(part.scale)) raw.stepped_joints[layout.scaled_joint_of(target)] |= step_scale;
    }
    for (const MorphMotion& motion : clip.morphs) {
        if (binding.morphs[motion.morph] < 0 || !steps(motion.weight)) continue;
        raw.stepped_channels.resize(raw.channel_count);
        raw.stepped_channels[binding.morphs[motion.morph]] = 1;
    }
}

float distance_between(const glm::quat& a, const glm::quat& b) {
    return std::min(glm::length(a - b), glm::length(a + b));
}

/// Whether `raw` strays from the source between its frames. A turn or a stretch is taken to act on half the rig.
bool strays(const RawClip& raw, const FrameGrid& grid, ExactSampler& exact, const SampleTarget& target) {
    std::vector<double> probes = grid.missed_keys;
    const double step = grid.duration / static_cast<double>(raw.frame_count - 1);
    for (int frame = 0; frame + 1 < raw.frame_count; ++frame) probes.push_back((frame + 0.4) * step);

    RawClip pair(target.layout.skeleton(), 2, 0.0f);
    for (const double time : probes) {
        exact.sample(time, 0.0, pair.pose(0), pair.channels(0));
        raw.sample(static_cast<float>(time), pair.pose(1), pair.channels(1));
        const FramePosition at = frame_position(static_cast<float>(time), raw.duration, raw.frame_count);
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            const Transform& want = pair.pose(0)[joint];
            const Transform& got = pair.pose(1)[joint];
            // Playback blends rotations along the chord, which lags the arc by about this much.
            const float chord = distance_between(raw.pose(at.frame)[joint].rotation, raw.pose(at.next)[joint].rotation);
            const bool steps = !raw.stepped_joints.empty() && (raw.stepped_joints[joint] & step_rotation) != 0;
            const float turn =
                distance_between(want.rotation, got.rotation) + (steps ? 0.0f : chord * chord * chord / 60.0f);
            const float stretch = 0.5f * glm::distance(want.scale, got.scale) / std::max(glm::length(want.scale), 1.0f);
            if (std::max({glm::distance(want.translation, got.translation) / target.size, turn, stretch}) > tolerance)
                return true;
        }
        for (int channel = 0; channel < raw.channel_count; ++channel) {
            const float want = pair.channels(0)[channel];
            if (std::abs(want - pair.channels(1)[channel]) > 5.0f * tolerance * std::max(std::abs(want), 1.0f))
                return true;
        }
    }
    return false;
}

/// Makes a track constant if it stays `near` its first value: exactly `preferred`, if it is near that too.
template <class Value, class Near>
void snap(RawClip& raw, int joint, Value Transform::*part, const Value& preferred, const Near& near) {
    const Value first = raw.pose(0)[joint].*part;
    for (int frame = 1; frame < raw.frame_count; ++frame) {
        if (!near(raw.pose(frame)[joint].*part, first)) return;
    }
    const Value constant = near(first, preferred) ? preferred : first;
    for (int frame = 0; frame < raw.frame_count; ++frame) raw.pose(frame)[joint].*part = constant;
}

/// Exporters leave noise in tracks that are meant to be still, and a track that moves at all costs time to play.
void snap_still_tracks(RawClip& raw, const SampleTarget& target) {
    const std::vector<Transform>& rest = target.layout.skeleton().rest;
    const std::vector<Affine> model_pose = to_model_space(target.layout.skeleton(), rest);
    for (int joint = 0; joint < raw.joint_count; ++joint) {
        const int parent = target.layout.skeleton().parents[joint];
        const float magnified = parent == no_joint ? 1.0f : glm::length(glm::vec3(model_pose[parent].rows[0]));
        snap(raw, joint, &Transform::translation, rest[joint].translation, [&](const glm::vec3& a, const glm::vec3& b) {
            return glm::distance(a, b) * magnified <= 1e-5f * target.size;
        });
        snap(raw, joint, &Transform::rotation, rest[joint].rotation,
             [](const glm::quat& a, const glm::quat& b) { return distance_between(a, b) <= 1e-5f; });
        snap(raw, joint, &Transform::scale, rest[joint].scale, [](const glm::vec3& a, const glm::vec3& b) {
            return glm::distance(a, b) <= scale_noise * glm::length(b);
        });
        for (int frame = 1; frame < raw.frame_count; ++frame) {
            glm::quat& rotation = raw.pose(frame)[joint].rotation;
            if (glm::dot(rotation, raw.pose(frame - 1)[joint].rotation) < 0.0f) rotation = -rotation;
        }
    }
}

}  // namespace

RawClip resample(const SourceClip& clip, const TimeSpan& span, const BoundFile& file, const SampleTarget& target) {
    const Skeleton& skeleton = target.layout.skeleton();
    const auto refusal = [&](std::size_t intervals) {
        return clip_refusal(span.duration, intervals + 1, skeleton.joint_count(), skeleton.channel_count());
    };
    if (!clip.refusal.empty()) throw Error(clip.refusal);
    if (!refusal(0).empty()) throw Error(refusal(0));
    const FrameGrid grid = choose_grid(clip, span);
    if (!refusal(grid.intervals).empty()) throw Error(refusal(grid.intervals));

    ExactSampler exact(clip, span.start, file, target);
    for (std::size_t intervals = grid.intervals;; intervals *= 2) {
        RawClip raw(skeleton, static_cast<int>(intervals + 1), static_cast<float>(grid.duration));
        const double step = intervals > 0 ? grid.duration / static_cast<double>(intervals) : 0.0;
        for (int frame = 0; frame < raw.frame_count; ++frame) {
            exact.sample(frame * step, frame_slack * step, raw.pose(frame), raw.channels(frame));
        }
        mark_steps(clip, *file.binding, target.layout, raw);
        const bool can_refine = !grid.is_baked && 2.0 / step <= finest_rate && refusal(2 * intervals).empty();
        if (can_refine && strays(raw, grid, exact, target)) continue;
        snap_still_tracks(raw, target);
        return raw;
    }
}

}  // namespace sinew
