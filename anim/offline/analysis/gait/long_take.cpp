#include "analysis/gait/long_take.h"

#include <algorithm>
#include <utility>

#include "analysis/gait/probes.h"

namespace sinew {
namespace {

constexpr int max_frames = 8000;        // Longer takes are captured, and have no seams.
constexpr float shortest_part = 0.25f;  // Seconds.
constexpr float longest_loop = 15.0f;

// As shares of the height.
constexpr float same_place = 3e-4f;
constexpr float least_jump = 0.015f;

class SeamFinder {
public:
    SeamFinder(const AnalysedRig& rig, const RawClip& take)
        : height_(rig.body.height),
          last_(take.frame_count - 1),
          shortest_(std::max(static_cast<int>(shortest_part / take.time_of(1)), 3)),
          longest_(static_cast<int>(longest_loop / take.time_of(1))) {
        for (int frame = 0; frame <= last_; ++frame) poses_.push_back(probe(rig, take, frame));
        for (int frame = 0; frame < last_; ++frame) steps_.push_back(distance(poses_[frame], poses_[frame + 1]));
    }

    std::vector<TakePart> split() && {
        int start = 0;
        for (int frame = 0; frame <= last_;) {
            if (const int end = loop_end(frame); end > frame) {
                add({start, frame - 1});
                add({frame, end});
                start = frame = end;
                continue;
            }
            if (ends_at(frame)) add({std::exchange(start, frame + 1), frame});
            ++frame;
        }
        return parts_.size() > 1 ? std::move(parts_) : std::vector<TakePart>();
    }

private:
    [[nodiscard]] bool is_same(int a, int b) const {
        return std::ranges::equal(poses_[a].points, poses_[b].points, [this](const glm::vec3& p, const glm::vec3& q) {
            return glm::distance(p, q) <= same_place * height_;
        });
    }

    /// Whether the take stops, or jumps, after this frame.
    [[nodiscard]] bool ends_at(int frame) const {
        if (frame == last_) return true;
        const float around = std::max(steps_[std::max(frame - 1, 0)], steps_[std::min(frame + 1, last_ - 1)]);
        return steps_[frame] > std::max(least_jump * height_, 4.0f * around);
    }

    /// A swing passes its first pose half way through, too, but going the other way.
    [[nodiscard]] int loop_end(int first) const {
        if (first == last_) return first;
        bool has_moved = false;
        for (int frame = first + 1; frame <= std::min(first + longest_, last_) && !ends_at(frame - 1); ++frame) {
            if (!is_same(first, frame)) {
                has_moved = true;
            } else if (has_moved && frame - first >= shortest_) {
                const bool turns_back = distance(poses_[first + 1], poses_[frame - 1]) < 0.5f * steps_[first];
                const bool rests =
                    steps_[first] < 0.3f * *std::max_element(steps_.begin() + first, steps_.begin() + frame);
                if (!turns_back || rests || ends_at(frame)) return frame;
            }
        }
        return first;
    }

    void add(const TakePart& part) {
        if (part.last - part.first < shortest_) return;
        const int length = part.last - part.first;
        const auto is_repeated = [&](const TakePart& other) {
            return other.last - other.first == length && is_same(other.first + length / 3, part.first + length / 3);
        };
        const bool moves =
            !is_same(part.first, part.first + length / 3) || !is_same(part.first, part.last - length / 4);
        if (moves && std::ranges::none_of(parts_, is_repeated)) parts_.push_back(part);
    }

    float height_;
    int last_;
    int shortest_;
    int longest_;
    std::vector<Probes> poses_;
    std::vector<float> steps_;
    std::vector<TakePart> parts_;
};

}  // namespace

std::vector<TakePart> split_at_seams(const AnalysedRig& rig, const RawClip& take) {
    if (take.frame_count < 8 || take.frame_count > max_frames || !(take.duration > 2.0f * shortest_part)) return {};
    return SeamFinder(rig, take).split();
}

}  // namespace sinew
