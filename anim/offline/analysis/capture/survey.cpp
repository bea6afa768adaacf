#include "analysis/capture/survey.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"
#include "analysis/body/name_hints.h"
#include "analysis/capture/capture_path.h"
#include "analysis/clip_words.h"
#include "analysis/gait/cycle.h"
#include "analysis/gait/seam.h"

namespace sinew {
namespace {

/// A later one overrides an earlier.
enum class Doing { plain, crouch, stumble, jump, other };

constexpr std::string_view stumble_words =
    "push pushes pushed shove shoved stumble stumbles stumbling stagger trip tripping";
constexpr std::string_view leap_words = "jump jumps jumping leap leaps hop hops";
constexpr std::string_view turn_words = "turn turns turning pivot spin";

constexpr float shortest_stretch = 0.8f;  // Seconds.
constexpr float crouched_stature = 0.85f;
constexpr float stumbling_jolt = 15.0f;   // Radians a second squared. The sharpest running turns reach 13.
constexpr float travelling_pace = 0.12f;  // Of the speed of a pendulum as long as the leg.

class Surveyor {
public:
    Surveyor(const AnalysedRig& rig, const RawClip& live)
        : rig_(rig),
          trajectory_(sample_trajectory(rig, live)),
          path_(capture_path(rig, trajectory_)),
          contacts_(capture_contacts(rig, trajectory_, path_)),
          pendulum_(std::sqrt(9.81f * rig.leg_length)),
          head_height_(rig.standing[rig.body.head == no_joint ? rig.body.hips : rig.body.head].translation().y),
          doing_(path_.size(), Doing::plain) {}

    std::optional<Survey> survey(const std::string& name, float start) && {
        const std::vector<std::string> words = words_of(name);
        const Doing named = has_word(words, stumble_words)        ? Doing::stumble
                            : has_word(words, leap_words)         ? Doing::jump
                            : has_word(words, clip_words::crouch) ? Doing::crouch
                                                                  : Doing::plain;
        const float least_jolt =
            named == Doing::stumble ? 0.6f * stumbling_jolt : std::max(stumbling_jolt, 2.5f * usual_jolt());
        mark(Doing::crouch, 0.6f, {0.4f, 0.4f}, [this](int i) { return stature(i) < crouched_stature; });
        mark(Doing::stumble, 0.0f, {0.35f, 1.2f},
             [&](int i) { return jolt(i) > least_jolt && (named == Doing::stumble || keeps_going(i)); });
        mark(Doing::jump, 0.25f, {0.45f, 0.7f}, [this](int i) { return is_in_flight(i); });
        mark(Doing::other, 0.1f, {0.6f, 0.6f}, [this](int i) { return is_calibrating(i) || is_off_balance(i); });
        if (share_of(Doing::other) > 0.6f || !gets_about(has_word(words, turn_words))) return std::nullopt;

        // What a take is named for colours all of it: the steps between two jumps are a run-up, and no ordinary walk.
        if (named == Doing::crouch && share_of(named) < 0.5f) std::ranges::replace(doing_, Doing::plain, named);
        Survey found;
        for_each_run([this](int i) { return doing_[i]; },
                     [&](int first, int end) {
                         if (named == Doing::plain || doing_[first] == named) add_stretch(name, first, end, found);
                     });
        if (named == Doing::plain || named == Doing::crouch) add_strides(start, found);
        return found;
    }

private:
    [[nodiscard]] int count() const { return trajectory_.size(); }
    [[nodiscard]] int samples_in(float seconds) const { return static_cast<int>(seconds / trajectory_.step); }
    [[nodiscard]] glm::vec3 velocity(int i) const { return velocity_along(path_, i, trajectory_.step); }
    [[nodiscard]] bool travels(int i) const { return glm::length(velocity(i)) > travelling_pace * pendulum_; }
    [[nodiscard]] float stature(int i) const {
        return (trajectory_.samples[i].head.y - path_[i].position.y) / head_height_;
    }
    [[nodiscard]] float share_of(Doing doing) const {
        return static_cast<float>(std::ranges::count(doing_, doing)) / static_cast<float>(count());
    }

    /// A take that mostly goes sideways or backwards is left to give a loop for that.
    [[nodiscard]] bool gets_about(bool says_turn) const {
        int travelling = 0;
        int ahead = 0;
        int landings = 0;
        for (int i = 1; i < count(); ++i) {
            travelling += travels(i);
            ahead += travels(i) && std::abs(wrap_angle(heading_of(velocity(i)) - path_[i].heading)) < 0.8f;
            landings += contacts_[0][i] && !contacts_[0][i - 1];
        }
        const auto [least, most] = std::ranges::minmax(path_, {}, &Placement::heading);
        const bool turns_on_the_spot = 3 * travelling < count() && share_of(Doing::plain) > 0.85f &&
                                       most.heading - least.heading > (says_turn ? 1.0f : 4.0f);
        const bool goes_ahead = 3 * ahead > 2 * travelling || share_of(Doing::crouch) > 0.5f;
        return landings > 0 && (turns_on_the_spot || (4 * travelling > count() && goes_ahead));
    }

    [[nodiscard]] bool is_in_flight(int i) const {
        const float clearance = std::min(trajectory_.feet[0][i].height(), trajectory_.feet[1][i].height());
        return clearance - path_[i].position.y > 0.06f * rig_.leg_length;
    }

    /// A shove or a trip throws the trunk over faster than any step does.
    [[nodiscard]] float jolt(int i) const {
        const int span = std::max(samples_in(0.1f), 1);
        if (i < span || i + span >= count()) return 0.0f;
        const auto trunk = [this](int at) {
            return unit(trajectory_.samples[at].head - trajectory_.samples[at].pelvis);
        };
        const float seconds = trajectory_.step * static_cast<float>(span);
        return glm::length(trunk(i + span) - 2.0f * trunk(i) + trunk(i - span)) / (seconds * seconds);
    }

    /// It is not setting off, stopping or turning about, in which an athlete throws the trunk on purpose.
    [[nodiscard]] bool keeps_going(int i) const {
        const int before = std::max(i - samples_in(0.6f), 0);
        const int after = std::min(i + samples_in(0.6f), count() - 1);
        return travels(before) == travels(after) && std::abs(path_[after].heading - path_[before].heading) < 1.0f &&
               std::abs(glm::length(velocity(after)) - glm::length(velocity(before))) < 0.5f * pendulum_;
    }

    [[nodiscard]] float usual_jolt() const {
        std::vector<float> jolts(path_.size());
        for (int i = 0; i < count(); ++i) jolts[i] = jolt(i);
        return quantile(std::move(jolts), 0.85f);
    }

    /// Standing in a T or an A.
    [[nodiscard]] bool is_calibrating(int i) const {
        const auto spread = [&](int side) {
            return unit(turn_by(-path_[i].heading) * trajectory_.samples[i].hands[side]).x;
        };
        return !travels(i) && std::min(spread(0), -spread(1)) > 0.6f;
    }

    /// Bent double, down on the floor, reaching up or kicking.
    [[nodiscard]] bool is_off_balance(int i) const {
        const BodySample& sample = trajectory_.samples[i];
        const float foot = std::max(trajectory_.feet[0][i].height(), trajectory_.feet[1][i].height());
        const bool is_odd = std::max(sample.hands[0].y, sample.hands[1].y) > 0.1f * rig_.leg_length ||
                            foot > sample.pelvis.y - 0.1f * rig_.leg_length;
        return sample.lean > 1.3f || stature(i) < 0.4f || (is_odd && doing_[i] < Doing::stumble);
    }

    /// Calls `visit(first, end)` for each run of samples that have one value of `key`.
    template <class Key, class Visit>
    void for_each_run(const Key& key, const Visit& visit) const {
        for (int first = 0, end = 1; first < count(); first = end++) {
            for (const auto value = key(first); end < count() && key(end) == value;) ++end;
            visit(first, end);
        }
    }

    /// Marks each spell of `holds` that lasts at least `least` seconds, with the seconds `around` it.
    template <class Holds>
    void mark(Doing doing, float least, const glm::vec2& around, const Holds& holds) {
        std::vector<Doing> marked = doing_;
        for_each_run(holds, [&](int first, int end) {
            if (!holds(first) || end - first < samples_in(least)) return;
            std::fill(marked.begin() + std::max(first - samples_in(around.x), 0),
                      marked.begin() + std::min(end + samples_in(around.y), count()), doing);
        });
        doing_ = std::move(marked);
    }

    void add_stretch(const std::string& name, int first, int end, Survey& found) const {
        constexpr std::array tags{"", crouch_tag, stumble_tag, jump_tag};
        if (doing_[first] == Doing::other || end - first < samples_in(shortest_stretch)) return;
        TakeSpec& stretch =
            found.stretches.emplace_back(TakeSpec{.clip = name, .tag = tags[static_cast<std::size_t>(doing_[first])]});
        if (end - first < count())
            stretch.range = glm::floor(100.0f * trajectory_.step * glm::vec2(first, end - 1)) / 100.0f;
        for (int i = first; i < end && stretch.tag.empty(); ++i)
            found.travelling_seconds += travels(i) ? trajectory_.step : 0.0f;
    }

    void add_strides(float start, Survey& found) const {
        using Pace = SurveyedStride::Pace;
        for (const StrideCut& cut : find_cycles(rig_, trajectory_)) {
            const int first = samples_in(cut.start);
            const int last = std::min(samples_in(cut.end), count() - 1);
            const glm::vec3 way = on_ground(path_[last].position - path_[first].position);
            const float speed = glm::length(way) / (cut.end - cut.start);
            int down = 0;
            bool is_steady = doing_[first] <= Doing::crouch && speed > 1.5f * travelling_pace * pendulum_ &&
                             std::abs(wrap_angle(heading_of(way) - path_[first].heading)) < 0.6f;
            for (int i = first; i < last; ++i) {
                down += static_cast<int>(contacts_[0][i]) + static_cast<int>(contacts_[1][i]);
                is_steady = is_steady && doing_[i] == doing_[first];
            }
            if (!is_steady) continue;
            const bool runs = speed > (down < last - first ? 0.55f : 0.8f) * pendulum_;
            found.strides.push_back({start + glm::vec2(cut.start, cut.end), cut.cost, speed,
                                     doing_[first] == Doing::crouch ? Pace::crouch
                                     : runs                         ? Pace::run
                                                                    : Pace::walk});
        }
    }

    const AnalysedRig& rig_;
    Trajectory trajectory_;
    std::vector<Placement> path_;
    Contacts contacts_;
    float pendulum_;
    float head_height_;
    std::vector<Doing> doing_;  ///< By sample.
};

}  // namespace

std::optional<Survey> survey_take(const AnalysedRig& rig, const RawClip& clip, const std::string& name) {
    std::vector<std::string> words = words_of(name);
    std::erase_if(words, [](const std::string& word) {
        return is_one_of(word, stumble_words) || is_one_of(word, leap_words) || is_one_of(word, turn_words);
    });
    if (!is_biped(rig.body) || clip.duration < shortest_stretch || has_word(words, clip_words::other_action) ||
        has_word(words, clip_words::aim))
        return std::nullopt;
    const auto [first, last] = live_frames(rig, clip);
    return Surveyor(rig, clip.resampled(clip.time_of(first), clip.time_of(last), last - first + 1))
        .survey(name, clip.time_of(first));
}

}  // namespace sinew
