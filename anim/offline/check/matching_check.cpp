#include "check/matching_check.h"

#include <algorithm>

#include <fmt/format.h>

#include "import/text.h"
#include "sinew/matching.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float trial_step = 1.0f / 60.0f;
constexpr float longest_trial = 60.0f;

/// The mean ground speed of the slowest point of whichever feet are planted.
class SlideGauge {
public:
    void watch(const Instance& instance, const Workspace& workspace) {
        const std::vector<Leg>& legs = instance.character().description().body.legs;
        const bool has_past = !last_.empty();
        last_.resize(legs.size());
        for (std::size_t index = 0; index < legs.size(); ++index) {
            const Leg& leg = legs[index];
            const auto in_world = [&](int joint) {
                return to_affine(instance.placement()) * workspace.model_from_joint(JointId{joint});
            };
            const std::array points{transform_point(in_world(leg.ankle), leg.heel),
                                    in_world(leg.toes.empty() ? leg.ankle : leg.toes[0]).translation()};
            const auto moved = [&](std::size_t point) {
                return glm::length((points[point] - last_[index][point]) * glm::vec3(1.0f, 0.0f, 1.0f));
            };
            if (has_past && leg.contact_channel >= 0 && instance.channels()[leg.contact_channel] > 0.9f)
                sum_ += glm::vec2(std::min(moved(0), moved(1)), trial_step);
            last_[index] = points;
        }
    }
    [[nodiscard]] float speed() const { return sum_.y > 0.0f ? sum_.x / sum_.y : 0.0f; }

private:
    std::vector<std::array<glm::vec3, 2>> last_;
    glm::vec2 sum_{0.0f};
};

bool is_same_take(const Clip& clip, const Clip* other) {
    return other && other->duration == clip.duration && other->file == clip.file &&
           (!clip.file.empty() || other == &clip);
}

std::vector<TakeSpec> takes_without(const Description& description, const MatchingNodeSpec& node, const Clip& clip) {
    std::vector<TakeSpec> takes = node.takes;
    std::erase_if(takes, [&](const TakeSpec& take) {
        return !take.tag.empty() || is_same_take(clip, description.find_clip(take.clip));
    });
    return takes;
}

/// `steers` is false for the take itself.
LeftOutTake run_along(const Clip& clip, Description description, NodeSpec root, bool steers) {
    description.graph.layers = {{.root = std::move(root)}};
    Instance instance(make_character(std::move(description)));
    Workspace workspace(instance.character());
    Controller controller;
    SlideGauge gauge;
    LeftOutTake result;
    const int steps = static_cast<int>(std::min(clip.duration - 1.0f, longest_trial) / trial_step);
    for (int step = 0; step < steps; ++step) {
        Course course;
        for (std::size_t point = 0; point < course.size(); ++point)
            course[point] =
                clip.root_at(trial_step * static_cast<float>(step) + course_step * static_cast<float>(point));
        const float error = glm::distance(course[0].position, instance.placement().position);
        result.path_error += error / static_cast<float>(steps);
        result.worst_path_error = std::max(result.worst_path_error, error);
        if (steers) controller.follow(instance, course, trial_step);
        instance.update(trial_step);
        instance.evaluate(workspace);
        gauge.watch(instance, workspace);
    }
    result.slide = gauge.speed();
    return result;
}

std::vector<std::string> gaps_in(const TakeCoverage& coverage, const GaitSpeeds& speeds) {
    constexpr float enough = 1.5f;  // Seconds.
    constexpr int straight = TakeCoverage::turn_cells / 2;
    const auto lacks = [&](float speed, int rows, int first, int last) {
        const int row = coverage.cell_at(speed, 0.0f).value_or(glm::ivec2(TakeCoverage::speed_cells - 1)).y;
        float seconds = 0.0f;
        for (int near = std::max(row - rows, 0); near <= std::min(row + rows, TakeCoverage::speed_cells - 1); ++near) {
            for (int column = first; column <= last; ++column) seconds += coverage.seconds[near][column];
        }
        return seconds < enough;
    };
    std::vector<std::string> gaps;
    if (lacks(0.0f, 0, straight, straight)) gaps.emplace_back("starts and stops");
    for (const auto& [speed, rows, where] :
         {std::tuple(0.0f, 0, "on the spot"), std::tuple(speeds.walk, 1, "at a walk"),
          std::tuple(speeds.run, 1, "at a run")}) {
        const bool lacks_left = lacks(speed, rows, straight + 2, 2 * straight);
        const bool lacks_right = lacks(speed, rows, 0, straight - 2);
        if (speed > 0.0f && lacks(speed, rows, straight, straight))
            gaps.push_back(fmt::format("going straight {}", where));
        if (lacks_left || lacks_right)
            gaps.push_back(fmt::format("turning {}{}",
                                       lacks_left == lacks_right ? ""
                                       : lacks_left              ? "left "
                                                                 : "right ",
                                       where));
    }
    return gaps;
}

float mean_speed(const Clip& clip) {
    float length = 0.0f;
    for (std::size_t key = 1; key < clip.root_track.size(); ++key)
        length += glm::distance(clip.root_track[key].position, clip.root_track[key - 1].position);
    return length / clip.duration;
}

}  // namespace

LeftOutTake leave_out_take(const Description& description, const Clip& clip) {
    MatchingNodeSpec others = *find_matching_node(description.graph)->as<MatchingNodeSpec>();
    others.takes = takes_without(description, others, clip);
    LeftOutTake result = run_along(clip, description, {.settings = others}, true);
    Description unlocked = description;
    unlocked.post.lock_feet = false;
    result.unlocked_slide = run_along(clip, unlocked, {.settings = others}, true).slide;
    result.own_slide = run_along(clip, unlocked, clip_node(clip.name), false).slide;
    return result;
}

void check_matching(const Description& description, std::vector<Problem>& problems) {
    const NodeSpec* found = find_matching_node(description.graph);
    if (!found) return;
    const MatchingNodeSpec& node = *found->as<MatchingNodeSpec>();
    const std::vector<std::string> gaps = gaps_in(coverage_of(description, node), description.gait_speeds());
    problems.push_back({Severity::notice,
                        {},
                        gaps.empty() ? "the takes cover starts, stops and turns at a walk, at a run and on the spot"
                                     : fmt::format("the takes lack these, so steering and fades stand in: {}",
                                                   fmt::join(gaps, ", "))});

    std::vector<const Clip*> whole;
    for (const TakeSpec& take : node.takes) {
        const Clip* clip = description.find_clip(take.clip);
        if (take.tag.empty() && !take.range && clip->duration > 1.5f) whole.push_back(clip);
    }
    if (whole.empty()) return;
    const Clip* longest = std::ranges::max(whole, {}, &Clip::duration);
    const Clip* fastest = std::ranges::max(whole, {}, [](const Clip* clip) { return mean_speed(*clip); });
    for (const Clip* clip : {longest, is_same_take(*longest, fastest) ? nullptr : fastest}) {
        if (!clip || takes_without(description, node, *clip).empty()) continue;
        const LeftOutTake result = leave_out_take(description, *clip);
        problems.push_back(
            {Severity::notice, clip->file,
             fmt::format(
                 "without \"{}\", the other takes follow its path to within {} on average and {} at worst; planted "
                 "feet move {:.1f} cm/s, or {:.1f} with no locking, against {:.1f} in the take",
                 clip->name, length_text(result.path_error), length_text(result.worst_path_error),
                 100.0f * result.slide, 100.0f * result.unlocked_slide, 100.0f * result.own_slide),
             clip->name});
    }
}

}  // namespace sinew
