#pragma once

#include <memory>
#include <optional>

#include "anim/platform/file_draft.h"
#include "app/commands/drawing/scene_flags.h"
#include "app/commands/drawing/video_file.h"
#include "app/scene/recording/motion_meter.h"
#include "app/scene/recording/trace.h"

namespace sinew {
struct OffscreenRenderer;
}

namespace sinew::commands {

/// All that `play` makes of a run. It starts OpenGL only for pictures, and then before any time is spent playing.
class PlayOutputs {
public:
    /// Refuses outputs that could not be written, or that would replace an input.
    static void check(const InputFlags& inputs, const SceneFlags& scene, const PlayFlags& flags);

    /// Keeps references to all three.
    PlayOutputs(const Player& player, const SceneFlags& scene, const PlayFlags& flags);
    ~PlayOutputs();

    [[nodiscard]] const Look& look() const noexcept { return look_; }

    void add_frame();

    /// Writes the rest and gives the exit code, which is 1 if a threshold was passed.
    [[nodiscard]] int finish();

private:
    [[nodiscard]] Image picture();
    [[nodiscard]] int judge() const;

    const Player& player_;
    const SceneFlags& scene_;
    const PlayFlags& flags_;
    Look look_;
    std::unique_ptr<OffscreenRenderer> offscreen_;
    std::optional<VideoFile> video_;
    std::optional<FileDraft> trace_draft_;
    std::optional<TraceFile> trace_;
    std::optional<MotionMeter> meter_;
    double step_seconds_ = 0.0;
};

}  // namespace sinew::commands
