#pragma once

#include <cmath>
#include <functional>

#include "app/scene/recording/player.h"
#include "project/edits.h"
#include "sinew/project.h"

namespace sinew::test {

inline const std::shared_ptr<const Project>& default_project() {
    static const auto project = std::make_shared<const Project>(open_project({}));
    return project;
}

inline std::shared_ptr<const Project> edited(const Project& project, const std::function<void(CharacterFile&)>& edit) {
    CharacterFile document = project.resolved;
    edit(document);
    return std::make_shared<const Project>(
        rebuild(project, with_changes(project.authored, project.resolved, document)));
}

inline std::shared_ptr<const Project> with_fades_of(const Project& project, float seconds) {
    return edited(project, [&](CharacterFile& document) {
        for (TransitionSpec& transition : document.graph.layers[0].root.transitions()) transition.duration = seconds;
    });
}

/// Plays a scene in fixed steps.
struct Driver {
    explicit Driver(std::string_view name = {}, std::shared_ptr<const Project> project = default_project())
        : player(find_scene(name), std::move(project)) {}

    /// Holds just these keys, and calls `each_frame` after every step.
    void hold(std::string_view chord, double seconds, const std::function<void()>& each_frame = {}) {
        input.keys = chord.empty() ? decltype(input.keys){} : keys_of(chord);
        for (long step = 0; step < std::lround(seconds * fps); ++step) {
            player.step(input, 1.0 / fps);
            if (each_frame) each_frame();
        }
    }

    [[nodiscard]] const Actor& actor(std::size_t index = 0) const { return player.scene().actors()[index]; }
    [[nodiscard]] const FrameLog& log() const { return player.timeline().log(player.timeline().frame()); }

    [[nodiscard]] float weight(std::string_view clip) const {
        for (const ClipWeight& playing : log().weights) {
            if (playing.clip == clip) return playing.weight;
        }
        return 0.0f;
    }

    Player player;
    Input input;
    double fps = 60.0;
};

}  // namespace sinew::test
