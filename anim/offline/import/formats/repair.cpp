#include "import/formats/repair.h"

#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "import/text.h"

namespace sinew {
namespace {

/// How many keys or tracks had one kind of fault, and the first node that did.
struct Tally {
    std::size_t count = 0;
    int node = -1;

    void add(std::size_t more, int where) {
        if (count == 0) node = where;
        count += more;
    }
};

template <class Value>
void keep_keys(Track<Value>& track, const std::vector<std::size_t>& keys) {
    Track<Value> kept{.interpolation = track.interpolation};
    for (const std::size_t key : keys) {
        kept.add(track.times[key], track.values[key]);
        if (track.tangents.empty()) continue;
        kept.tangents.insert(kept.tangents.end(), {track.tangents[2 * key], track.tangents[2 * key + 1]});
    }
    track = std::move(kept);
}

template <class Value>
float magnitude(const Value& value) {
    return glm::length(value);
}

template <class Value>
bool is_usable(const Track<Value>& track, std::size_t key) {
    if (!std::isfinite(track.times[key]) || !is_sane(track.values[key])) return false;
    if (std::is_same_v<Value, glm::quat> && magnitude(track.values[key]) < 1e-6f) return false;
    return track.tangents.empty() || (is_sane(track.tangents[2 * key]) && is_sane(track.tangents[2 * key + 1]));
}

template <class Value>
bool is_constant(const Track<Value>& track) {
    const Value& first = track.values.front();
    const float rounding = 2e-6f * magnitude(first);
    const auto same = [&](const Value& value) { return magnitude(value - first) <= rounding; };
    const auto level = [&](const Value& tangent) { return magnitude(tangent) <= rounding; };
    return std::all_of(track.values.begin(), track.values.end(), same) &&
           std::all_of(track.tangents.begin(), track.tangents.end(), level);
}

struct KeyRepairs {
    Tally not_numbers;
    Tally unsorted;

    template <class Value>
    void mend(Track<Value>& track, int node, const Value& fallback) {
        std::vector<std::size_t> keys(track.times.size());
        std::iota(keys.begin(), keys.end(), 0);
        const std::size_t dropped = std::erase_if(keys, [&track](std::size_t key) { return !is_usable(track, key); });
        const auto earlier = [&track](std::size_t a, std::size_t b) { return track.times[a] < track.times[b]; };
        const bool sorted = std::is_sorted(keys.begin(), keys.end(), earlier);
        if (!sorted) std::stable_sort(keys.begin(), keys.end(), earlier);
        if (dropped > 0 || !sorted) keep_keys(track, keys);
        not_numbers.add(dropped, node);
        unsorted.add(sorted ? 0 : 1, node);

        if constexpr (std::is_same_v<Value, glm::quat>) {
            for (glm::quat& value : track.values) value = glm::normalize(value);
        }
        if (track.values.empty()) track = Track<Value>::constant(fallback);
        if (track.moves() && is_constant(track)) track = Track<Value>::constant(track.values.front());
    }
};

void repair_clip(SourceRig& rig, SourceClip& clip) {
    KeyRepairs repairs;
    for (NodeMotion& motion : clip.nodes) {
        const Transform& rest = rig.nodes[motion.node].rest;
        repairs.mend(motion.tracks.translation, motion.node, rest.translation);
        repairs.mend(motion.tracks.rotation, motion.node, rest.rotation);
        repairs.mend(motion.tracks.scale, motion.node, rest.scale);
    }
    for (MorphMotion& motion : clip.morphs) {
        repairs.mend(motion.weight, rig.morphs[motion.morph].node, rig.morphs[motion.morph].rest);
    }

    if (const Tally& bad = repairs.not_numbers; bad.count > 0) {
        const std::string& joint = rig.nodes[bad.node].name;
        rig.report(Severity::error,
                   fmt::format("skipped {} with no usable value (NaN, infinity or a zero quaternion), first on \"{}\"",
                               counted(bad.count, "key"), joint),
                   clip.name, joint);
    }
    if (const Tally& bad = repairs.unsorted; bad.count > 0) {
        const std::string& joint = rig.nodes[bad.node].name;
        rig.report(Severity::warning,
                   fmt::format("sorted the keys of {} that were out of order, first on \"{}\"",
                               counted(bad.count, "track"), joint),
                   clip.name, joint);
    }
}

void report_undecoded_names(SourceRig& rig) {
    std::vector<std::string> names;
    const auto check = [&names](const auto& items) {
        for (const auto& item : items) {
            if (has_undecoded_bytes(item.name)) names.push_back(item.name);
        }
    };
    check(rig.nodes);
    check(rig.morphs);
    check(rig.clips);
    if (names.empty()) return;
    rig.report(Severity::warning, fmt::format("it is not UTF-8, so the bytes that cannot be decoded are spelled out "
                                              "in {}; save it as UTF-8",
                                              listed(names)));
}

}  // namespace

bool is_sane(float value) noexcept {
    return std::abs(value) <= largest_coordinate;
}

bool is_sane(const glm::vec3& value) noexcept {
    return is_sane(value.x) && is_sane(value.y) && is_sane(value.z);
}

bool is_sane(const glm::quat& value) noexcept {
    return is_sane(value.w) && is_sane(glm::vec3(value.x, value.y, value.z));
}

double usable_frame_rate(double stated, const std::string& clip, SourceRig& rig) {
    if (stated > 0.0 && std::isfinite(stated)) return stated;
    rig.report(Severity::warning, "it gives no usable frame rate, so 30 a second is assumed", clip);
    return 30.0;
}

void repair(SourceRig& rig) {
    for (SourceNode& node : rig.nodes) {
        if (is_sane(node.rest.translation) && is_sane(node.rest.rotation) && is_sane(node.rest.scale)) continue;
        node.rest = {};
        rig.report(Severity::error,
                   fmt::format("the transform of \"{}\" has a NaN or an infinity, and was reset", node.name), {},
                   node.name);
    }
    for (SourceMorph& morph : rig.morphs) {
        if (!is_sane(morph.rest)) morph.rest = 0.0f;
    }
    for (SourceClip& clip : rig.clips) repair_clip(rig, clip);
    report_undecoded_names(rig);
}

}  // namespace sinew
