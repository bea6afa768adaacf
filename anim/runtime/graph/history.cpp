#include "graph/history.h"

#include <algorithm>

#include "graph/curve.h"
#include "pose/kernels.h"

namespace sinew {
namespace {

/// Poses further apart than this say little about velocity.
constexpr double longest_pose_gap = 0.11;

}  // namespace

History::History(StateLayout& layout, const std::string& id, const Description& description)
    : inertial_until(layout.add_kept<double>(id + "#until")),
      shape_{description.skeleton.joint_count(), description.skeleton.channel_count()},
      notes_(layout.add_kept<Notes>(id + "#notes")),
      poses_(layout.add_kept<Row>(id + "#poses", static_cast<std::size_t>(pose_count) * shape_.rows())) {
    for (const Leg& leg : description.body.legs) {
        if (leg.contact_channel >= 0) contacts_.push_back(leg.contact_channel);
    }
}

void History::forget(State state) const noexcept {
    state[notes_] = {};
}

void History::freeze(State state) const noexcept {
    Notes& notes = state[notes_];
    std::copy_n(pose(state, notes.newest), shape_.rows(), pose(state, held));
    notes.stage = Stage::off;
}

void History::inertialize(State state, double now, float duration, Curve curve) const noexcept {
    Notes& notes = state[notes_];
    notes.stage = Stage::needs_offset;
    notes.end = now + duration;
    notes.curve = curve;
}

void History::measure_offset(State state, double now, const Row* target, Row* scratch) const noexcept {
    Notes& notes = state[notes_];
    const Row* newest = pose(state, notes.newest);
    const bool is_moving = notes.recorded == 2 && notes.gap <= longest_pose_gap;
    kernels().subtract_poses(newest, is_moving ? pose(state, 1 - notes.newest) : newest,
                             is_moving ? 1.0f / notes.gap : 0.0f, shape_, pose(state, velocity));

    // The offset is from where the old motion would be by now.
    Row* source = pose(state, offset);
    const auto ahead = static_cast<float>(std::min(now - notes.newest_time, longest_pose_gap));
    std::copy_n(newest, shape_.rows(), source);
    kernels().sum_differences(pose(state, velocity), ahead, pose(state, velocity), 0.0f, shape_, scratch);
    kernels().apply_difference(source, scratch, shape_);
    kernels().subtract_poses(source, target, 1.0f, shape_, source);

    std::copy_n(target, shape_.rows(), pose(state, held));
    notes.start = now;
    notes.stage = Stage::needs_target_velocity;
}

void History::add_inertia(State state, double now, Row* output, Row* scratch) const noexcept {
    const Notes& notes = state[notes_];
    if (notes.stage == Stage::off || notes.stage == Stage::needs_offset || now >= notes.end) return;
    const auto elapsed = static_cast<float>(now - notes.start);
    // With the default curve this is the cubic that starts at the offset and its velocity, and ends at rest.
    const auto progress = static_cast<float>(elapsed / (notes.end - notes.start));
    kernels().sum_differences(pose(state, offset), 1.0f - ease(notes.curve, progress), pose(state, velocity),
                              elapsed * (1.0f - progress) * (1.0f - progress), shape_, scratch);
    // A foot that the new motion lifts must not be held down by what is left of the old.
    for (const int contact : contacts_) channels_of(scratch, shape_)[contact] = 0.0f;
    kernels().apply_difference(output, scratch, shape_);
}

void History::record(State state, double now, Row* output, Row* scratch) const noexcept {
    Notes& notes = state[notes_];
    if (now >= notes.end) notes.stage = Stage::off;
    if (notes.stage == Stage::needs_offset) measure_offset(state, now, output, scratch);
    if (notes.stage == Stage::needs_target_velocity && now - notes.start >= shortest_pose_gap) {
        kernels().subtract_poses(output, pose(state, held), static_cast<float>(1.0 / (now - notes.start)), shape_,
                                 scratch);
        kernels().sum_differences(pose(state, velocity), 1.0f, scratch, -1.0f, shape_, pose(state, velocity));
        notes.stage = Stage::decaying;
    }
    add_inertia(state, now, output, scratch);

    if (notes.recorded == 0 || now - notes.newest_time >= shortest_pose_gap) {
        notes.newest = 1 - notes.newest;
        notes.recorded = std::min(notes.recorded + 1, 2);
        notes.gap = static_cast<float>(now - notes.newest_time);
        notes.newest_time = now;
    }
    std::copy_n(output, shape_.rows(), pose(state, notes.newest));
}

}  // namespace sinew
