#include "app/scene/recording/player.h"

#include "app/scene/recording/overlays.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

constexpr std::size_t memory_for_clones = 384 * limits::mebibyte;

Input with_settings_of(Input input, const Input& now) {
    for (const char* name : setting::switches) {
        input.values.erase(name);
        if (const auto held = now.values.find(name); held != now.values.end()) input.values.insert(*held);
    }
    return input;
}

}  // namespace

Player::Player(const SceneEntry& entry, std::shared_ptr<const Project> project, const SceneOptions& options,
               bool rewinds)
    : entry_(&entry) {
    Recording recording;
    recording.scene = entry.name;
    recording.crowd = options.crowd;
    timeline_ = std::make_unique<Timeline>(open_scene(entry, std::move(project), options), std::move(recording),
                                           rewinds ? memory_for_clones : 0);
}

void Player::step(const Input& input, double seconds) {
    if (seconds <= 0.0 && (is_rewound() || input == timeline_->recording().input_at(timeline_->last_frame()))) return;
    take_over();
    timeline_->step(input, std::max(seconds, 0.0));
    if (seconds > 0.0) ghost_.reset();
}

void Player::take_over() {
    if (!is_rewound()) return;
    const std::shared_ptr<const Project> newest = timeline_->live_scene().project();
    timeline_->drop_future();
    if (scene().project() != newest) timeline_->rebind(newest);
}

void Player::rebind(std::shared_ptr<const Project> project) {
    timeline_->rebind(std::move(project));
}

void Player::seek(long frame) {
    timeline_->seek(frame);
    if (ghost_) ghost_->seek(timeline_->frame());
    playhead_ = scene().time();
}

void Player::play_recorded(double seconds) {
    if (!is_rewound()) return;
    const double playhead = playhead_ + seconds;
    seek(timeline_->frame_at(playhead + 1e-9));
    playhead_ = playhead;
}

void Player::replay_against_ghost(long frame, const Input& now) {
    seek(frame);
    if (!is_rewound()) return;
    frame = timeline_->frame();
    ghost_ = std::make_unique<Timeline>(*timeline_);
    take_over();
    const Recording& old = ghost_->recording();
    for (long step = frame; step < old.step_count; ++step) {
        timeline_->step(with_settings_of(old.input_at(step), now), old.seconds_at(step));
    }
    seek(frame);
}

DrawList Player::draw(const Look& look, float aspect, const Abilities& abilities) const {
    DrawList list{.abilities = abilities, .view = look.view, .environment = look.environment};
    scene().draw(list, look.orbit, aspect);
    const Actor& first = scene().actors().front();
    for (Figure& figure : list.figures) {
        if (look.skinning != Skinning::as_authored) figure.skinning = look.skinning;
        if (figure.model == first.description().model && look.joint < first.description().skeleton.joint_count()) {
            figure.highlighted_joint = look.joint;
        }
    }
    if (look.footprints) draw_footprints(list, *timeline_);
    if (look.trails) draw_trails(list, *timeline_, look.joint);
    if (look.onion_skins) draw_onion_skins(list, *timeline_);
    if (ghost_) draw_ghost(list, ghost_->scene());
    return list;
}

}  // namespace sinew
