#include "analysis/body/footwork.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "analysis/body/geometry.h"
#include "analysis/clip_words.h"

namespace sinew {
namespace {

using Points = std::vector<glm::vec3>;

const glm::vec3& joint_in(const Points& frame, int joint) {
    return frame[2 * static_cast<std::size_t>(joint)];
}

float lowest_of(const Points& frame, std::span<const int> joints, const glm::vec3& up) {
    float lowest = std::numeric_limits<float>::max();
    for (const std::size_t joint : joints)
        lowest = std::min({lowest, glm::dot(frame[2 * joint], up), glm::dot(frame[2 * joint + 1], up)});
    return lowest;
}

float mean_of_best_half(std::vector<float> values) {
    std::sort(values.rbegin(), values.rend());
    values.resize((values.size() + 1) / 2);
    return std::accumulate(values.begin(), values.end(), 0.0f) / static_cast<float>(values.size());
}

}  // namespace

Footwork::Kind Footwork::kind_of_clip(std::string_view name) {
    namespace named = clip_words;
    const std::vector<std::string> words = words_of(name);
    if (has_word(words, named::floating)) return Kind::floating;
    if (has_word(words, named::other_action) || has_word(words, named::back) || has_word(words, named::side))
        return Kind::other;
    for (const std::string_view gait : {named::walk, named::run, named::jog, named::sprint}) {
        if (has_word(words, gait)) return Kind::forward_gait;
    }
    return has_word(words, named::idle) ? Kind::idle : Kind::other;
}

std::vector<std::size_t> Footwork::telling_order(const RigSource& source) {
    // Idles and gaits take turns, so that many of one kind do not crowd out the other.
    std::vector<std::tuple<bool, int, Kind, std::size_t>> ranks;
    std::array<int, 4> seen{};
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip) {
        const Kind kind = kind_of_clip(source.clip_names[clip]);
        if (source.clips[clip]->frame_count > 2)
            ranks.emplace_back(kind == Kind::other, seen[static_cast<int>(kind)]++, kind, clip);
    }
    std::sort(ranks.begin(), ranks.end());
    std::vector<std::size_t> order;
    for (const auto& [is_other, number, kind, clip] : ranks) {
        if (!is_other || std::get<0>(ranks[0])) order.push_back(clip);
    }
    return order;
}

Footwork::Footwork(const RigSource& source, const BoneTree& tree) : size_(tree.size) {
    constexpr std::size_t max_clips = 8;
    constexpr float max_seconds = 3.0f;
    constexpr int max_frames = 48;
    for (int joint = 0; joint < source.skeleton.joint_count(); ++joint) {
        const bool has_body = tree.has_skin ? tree[joint].weight > 0.002f
                                            : tree[joint].children.empty() && tree[joint].parent != no_joint;
        if (tree[joint].is_bone && has_body) bones_.push_back(joint);
    }
    for (const std::size_t index : telling_order(source)) {
        if (glimpses_.size() == max_clips || bones_.empty()) break;
        const RawClip& clip = *source.clips[index];
        // A take in slow motion is watched whole, and a long one in its middle.
        const float share = clip.duration > 3.0f * max_seconds ? max_seconds / clip.duration : 1.0f;
        const int span = std::max(static_cast<int>(share * static_cast<float>(clip.frame_count - 1)), 2);
        const int first = (clip.frame_count - 1 - span) / 2;
        Glimpse& glimpse = glimpses_.emplace_back(Glimpse{kind_of_clip(source.clip_names[index])});
        for (int frame = first; frame <= first + span; frame += 1 + span / max_frames) {
            const std::vector<Affine> pose = to_model_space(source.skeleton, clip.pose(frame));
            Points& points = glimpse.frames.emplace_back();
            for (std::size_t joint = 0; joint < pose.size(); ++joint)
                points.insert(points.end(),
                              {pose[joint].translation(), transform_point(pose[joint], tree.skin_ends[joint])});
        }
        for (std::size_t up = 0; up < up_choices.size(); ++up) {
            std::vector<float> lows;
            for (const Points& frame : glimpse.frames) lows.push_back(lowest_of(frame, bones_, up_choices[up]));
            glimpse.floors[up] = quantile(lows, 0.25f);
        }
    }
}

Footwork::Stepping Footwork::watch(const Glimpse& glimpse, const LowLimbs& legs, std::size_t up_index) {
    if (glimpse.kind == Kind::floating) return {};
    const glm::vec3& up = up_choices[up_index];
    const std::vector<Points>& frames = glimpse.frames;
    const auto count = static_cast<float>(frames.size());
    std::vector<bool> is_down(frames.size());
    Stepping result{{1.0f}};
    glm::vec2 carried(0.0f);
    for (const FoundLimb& leg : legs.limbs) {
        const std::span foot(std::ranges::find(leg.joints, leg.end), leg.joints.end());
        std::vector<float> heights;
        float drop = 0.0f;
        for (const Points& frame : frames) {
            heights.push_back(lowest_of(frame, foot, up));
            float top = heights.back();
            for (const int joint : leg.joints) top = std::max(top, glm::dot(joint_in(frame, joint), up));
            drop += (top - heights.back()) / count;
        }
        const float level = quantile(heights, 0.15f);
        result.use.stands =
            std::min(result.use.stands,
                     glm::smoothstep(0.15f, 0.35f, drop / std::min(leg.span, leg.length)) *
                         (1.0f - glm::smoothstep(0.1f, 0.35f, (level - glimpse.floors[up_index]) / leg.length)));

        // Seen from the hips, a foot that is down goes backwards.
        const float low = glm::mix(level, quantile(heights, 1.0f), 0.3f);
        const auto place = [&](std::size_t i) {
            const glm::vec3 left = unit(across(
                joint_in(frames[i], legs.limbs.front().upper) - joint_in(frames[i], legs.limbs.back().upper), up));
            return std::pair(left,
                             frames[i][2 * static_cast<std::size_t>(foot.back()) + 1] - joint_in(frames[i], leg.upper));
        };
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (std::abs(heights[i] - level) < 0.06f * leg.length) is_down[i] = true;
            if (i == 0 || std::max(heights[i], heights[i - 1]) > low) continue;
            const auto [left, now] = place(i);
            const glm::vec3 move = across(place(i - 1).second - now, up) / leg.length;
            carried += left == glm::vec3(0.0f) ? glm::vec2(move.x + move.y, move.z)
                                               : glm::vec2(glm::dot(move, left), glm::dot(move, glm::cross(left, up)));
        }
    }
    carried /= static_cast<float>(legs.limbs.size());
    result.use.stands *=
        std::min(2.5f * static_cast<float>(std::count(is_down.begin(), is_down.end(), true)) / count, 1.0f);
    result.use.steps = result.use.stands * glm::smoothstep(0.05f, 0.25f, glm::length(carried));
    result.ahead = carried.y;
    return result;
}

std::optional<LimbUse> Footwork::use_of(const LowLimbs& legs, std::size_t up) const {
    if (glimpses_.empty()) return std::nullopt;
    std::vector<float> stands;
    float steps = 0.0f;
    for (const Glimpse& glimpse : glimpses_) {
        const LimbUse use = watch(glimpse, legs, up).use;
        stands.push_back(use.stands);
        steps = std::max(steps, use.steps);
    }
    return LimbUse{mean_of_best_half(stands), steps};
}

GaitVotes Footwork::gait_votes(std::span<const LowLimbs> legs, std::size_t up) const {
    // Each is a sum of votes, and their count.
    glm::vec2 named(0.0f);
    glm::vec2 others(0.0f);
    for (const Glimpse& glimpse : glimpses_) {
        for (const LowLimbs& pair : legs) {
            if (pair.limbs.size() < 2 || glimpse.kind == Kind::idle) continue;
            const Stepping stepping = watch(glimpse, pair, up);
            (glimpse.kind == Kind::forward_gait ? named : others) +=
                stepping.use.steps * glm::vec2(std::clamp(stepping.ahead / 0.25f, -1.0f, 1.0f), 1.0f);
        }
    }
    return {named.x / std::max(named.y, 1.0f), others.x / std::max(others.y, 1.0f)};
}

std::optional<glm::vec3> Footwork::usual_line(int left, int right) const {
    const bool has_gaits = std::ranges::count(glimpses_, Kind::forward_gait, &Glimpse::kind) > 0;
    glm::vec3 sum(0.0f);
    float count = 0.0f;
    for (const Glimpse& glimpse : glimpses_) {
        if (has_gaits && glimpse.kind != Kind::forward_gait) continue;
        for (const Points& frame : glimpse.frames)
            sum += unit(joint_in(frame, left) - joint_in(frame, right)) / static_cast<float>(glimpse.frames.size());
        ++count;
    }
    return count > 0.0f && glm::length(sum) > 0.8f * count ? std::optional(unit(sum)) : std::nullopt;
}

glm::vec3 Footwork::travel() const {
    glm::vec3 sum(0.0f);
    for (const Glimpse& glimpse : glimpses_) {
        if (glimpse.kind != Kind::forward_gait && glimpse.kind != Kind::floating) continue;
        glm::vec3 moved(0.0f);
        for (const int bone : bones_)
            moved += joint_in(glimpse.frames.back(), bone) - joint_in(glimpse.frames.front(), bone);
        moved = on_ground(moved) / static_cast<float>(bones_.size());
        if (glm::length(moved) > 0.1f * size_) sum += unit(moved);
    }
    return unit(sum);
}

}  // namespace sinew
