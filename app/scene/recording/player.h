#pragma once

#include "app/scene/recording/timeline.h"
#include "app/scene/scene_table.h"
#include "renderer/draw_list.h"

namespace sinew {

/// How a scene is shown. None of it is recorded, so all of it can change while rewinding.
struct Look {
    Orbit orbit;
    ViewMode view = ViewMode::shaded;
    Skinning skinning = Skinning::as_authored;
    std::shared_ptr<const Environment> environment;  ///< Null for the studio.
    int joint = -1;  ///< The first actor's chosen joint: highlighted, shown by the weights view, and trailed.

    bool footprints = false;
    bool trails = false;  ///< Of the chosen joint, or else of the hands, the feet and the head.
    bool onion_skins = false;
};

/// A scene that is always being recorded: what the viewer and `play` hold. To change scene, make a new one.
class Player {
public:
    /// Throws Error if the project's rig cannot do the scene.
    Player(const SceneEntry& entry, std::shared_ptr<const Project> project, const SceneOptions& options = {},
           bool rewinds = true);

    [[nodiscard]] const SceneEntry& entry() const noexcept { return *entry_; }

    /// At the current frame, which is in the past while rewound. It lasts until the player is next changed.
    [[nodiscard]] const Scene& scene() const noexcept { return timeline_->scene(); }

    /// The frames that can be reached, their logs for plots, and the recording for `save_recording`.
    [[nodiscard]] const Timeline& timeline() const noexcept { return *timeline_; }
    [[nodiscard]] bool is_rewound() const noexcept { return timeline_->frame() < timeline_->last_frame(); }

    /// Plays live. If rewound, it takes over from there, with the newest project, and the rest is dropped.
    /// Give 0 seconds while paused: that shows a changed input, and does nothing at all while rewound.
    void step(const Input& input, double seconds);

    /// Plays an edited project from the last frame on. Throws Error, changing nothing, if it cannot do the scene.
    void rebind(std::shared_ptr<const Project> project);

    /// Pose, weights, states and events all go to that frame, and so does the ghost.
    void seek(long frame);

    /// While rewound, plays on through what was recorded, as far as the last frame.
    void play_recorded(double seconds);

    /// Plays the recorded input again from `frame`, with the newest project and with the sync and foot-locking
    /// `setting`s of `now`. The new result replaces the old, which becomes the ghost. It is all worked out at once,
    /// and the player is left at `frame`: go on with `play_recorded`.
    void replay_against_ghost(long frame, const Input& now);

    /// The old result, with the same frames; null if there is none. Playing live ends it.
    [[nodiscard]] const Timeline* ghost() const noexcept { return ghost_.get(); }
    void drop_ghost() noexcept { ghost_.reset(); }

    /// The first figure is the first actor's. Draw it before the player is next changed.
    [[nodiscard]] DrawList draw(const Look& look, float aspect, const Abilities& abilities = {}) const;

private:
    void take_over();

    const SceneEntry* entry_;
    std::unique_ptr<Timeline> timeline_;
    std::unique_ptr<Timeline> ghost_;
    double playhead_ = 0.0;
};

}  // namespace sinew
