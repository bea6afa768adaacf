#include "app/scene/recording/timeline.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

constexpr double min_clone_interval = 0.5;
constexpr double pose_interval = 0.1;
constexpr std::size_t max_frames = 30'000;  // A minute at 500 Hz.

}  // namespace

Timeline::Timeline(std::unique_ptr<Scene> scene, Recording empty_recording, std::size_t memory_for_clones)
    : live_(std::move(scene)), memory_for_clones_(memory_for_clones), recording_(std::move(empty_recording)) {
    recording_.add_edit(*live_->project());
    log_step();
    keep_clone();
}

Timeline::Timeline(const Timeline& other)
    : live_(other.live_->clone()),
      past_(other.past_ ? other.past_->clone() : nullptr),
      past_frame_(other.past_frame_),
      memory_for_clones_(other.memory_for_clones_),
      recording_(other.recording_),
      logs_(other.logs_),
      clones_(other.clones_),
      projects_(other.projects_) {}

Timeline::~Timeline() = default;

void Timeline::step(const Input& input, double seconds) {
    live_->step(input, seconds);
    recording_.add_step(input, seconds);
    log_step();
    keep_clone();
    forget_old();
}

void Timeline::rebind(std::shared_ptr<const Project> project) {
    live_ = live_->rebound(project);
    recording_.add_edit(*project);
    if (can_rewind()) projects_.push_back({last_frame(), std::move(project)});
}

void Timeline::log_step() {
    const auto latest_before = [&](double time) -> const FrameLog* {
        const auto found =
            std::find_if(logs_.rbegin(), logs_.rend(), [&](const FrameLog& log) { return log.time < time; });
        return found == logs_.rend() ? nullptr : &*found;
    };
    const double time = live_->time();
    const Actor& actor = live_->actors().front();
    const FrameLog* last = latest_before(time);
    FrameLog log = log_frame(actor, time, last, last ? latest_before(last->time) : nullptr);
    if (logs_.empty() ||
        std::floor(time / pose_interval + 1e-6) > std::floor(logs_.back().time / pose_interval + 1e-6)) {
        log.pose = std::make_shared<const Actor>(actor);
    }
    logs_.push_back(std::move(log));
}

void Timeline::keep_clone() {
    // A large scene is cloned less often, so seeking in it takes longer. One too large for three clones has none.
    const double affordable = static_cast<double>(memory_for_clones_) / static_cast<double>(live_->size_in_bytes());
    if (affordable < 3.0) return;
    const double interval = std::max(min_clone_interval, seconds_kept / (affordable - 2.0));
    if (clones_.empty() || live_->time() >= clones_.back().value->time() + interval) {
        clones_.push_back({last_frame(), live_->clone()});
    }
}

void Timeline::forget_old() {
    while (logs_.size() > max_frames || (logs_.size() > 3 && logs_[1].time < live_->time() - seconds_kept)) {
        logs_.pop_front();
    }
    while (clones_.size() > 1 && clones_[1].step <= first_frame()) clones_.pop_front();
    while (!projects_.empty() && projects_.front().step < clones_.front().step) projects_.pop_front();
    recording_.shelve_before(can_rewind() ? clones_.front().step : first_frame());
}

void Timeline::seek(long frame) {
    if (can_rewind()) frame = std::max({frame, first_frame(), clones_.front().step});
    if (!can_rewind() || frame >= last_frame()) {
        past_.reset();
        return;
    }
    const auto step_of = [](const auto& change) { return change.step; };
    const auto apply_edits = [&] {
        auto edit = std::ranges::lower_bound(projects_, past_frame_, {}, step_of);
        for (; edit != projects_.end() && edit->step == past_frame_; ++edit) past_ = past_->rebound(edit->value);
    };
    const auto& nearest = *std::prev(std::ranges::upper_bound(clones_, frame, {}, step_of));
    if (!past_ || past_frame_ > frame || past_frame_ < nearest.step) {
        past_ = nearest.value->clone();
        past_frame_ = nearest.step;
        apply_edits();
    }
    while (past_frame_ < frame) {
        past_->step(recording_.input_at(past_frame_), recording_.seconds_at(past_frame_));
        ++past_frame_;
        apply_edits();
    }
}

void Timeline::drop_future() {
    if (!past_) return;
    logs_.resize(past_frame_ - first_frame() + 1);
    recording_.truncate(past_frame_);
    while (clones_.back().step > past_frame_) clones_.pop_back();
    while (!projects_.empty() && projects_.back().step > past_frame_) projects_.pop_back();
    live_ = std::move(past_);
}

const FrameLog& Timeline::log(long frame) const noexcept {
    return logs_[std::clamp(frame, first_frame(), last_frame()) - first_frame()];
}

long Timeline::frame_at(double time) const noexcept {
    const auto after = std::ranges::upper_bound(logs_, time, {}, &FrameLog::time);
    return first_frame() + std::max<long>(after - logs_.begin() - 1, 0);
}

}  // namespace sinew
