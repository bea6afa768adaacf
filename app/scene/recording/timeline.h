#pragma once

#include <deque>
#include <memory>

#include "app/scene/recording/frame_log.h"
#include "app/scene/recording/recording.h"
#include "app/scene/scene.h"

namespace sinew {

/// A scene with its past. Frame N is the scene after N steps, and after any edit made then.
/// For the last minute it keeps the input, a log of each frame and a clone now and then. Older input goes to disk.
class Timeline {
public:
    static constexpr double seconds_kept = 60.0;

    /// With no `memory_for_clones` bytes, it logs but cannot rewind.
    Timeline(std::unique_ptr<Scene> scene, Recording empty_recording, std::size_t memory_for_clones);
    Timeline(const Timeline& other);
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline();

    /// At the current frame.
    [[nodiscard]] const Scene& scene() const noexcept { return past_ ? *past_ : *live_; }
    [[nodiscard]] const Scene& live_scene() const noexcept { return *live_; }

    /// Both act at the last frame. `rebind` throws Error, changing nothing, if the project cannot do the scene.
    void step(const Input& input, double seconds);
    void rebind(std::shared_ptr<const Project> project);

    /// Clamps `frame` to those that can be reached.
    void seek(long frame);

    /// Makes the current frame the last.
    void drop_future();

    [[nodiscard]] long frame() const noexcept { return past_ ? past_frame_ : last_frame(); }
    [[nodiscard]] long first_frame() const noexcept { return last_frame() + 1 - static_cast<long>(logs_.size()); }
    [[nodiscard]] long last_frame() const noexcept { return recording_.step_count; }
    [[nodiscard]] bool can_rewind() const noexcept { return !clones_.empty(); }

    /// The last frame at or before a scene time, or else the first.
    [[nodiscard]] long frame_at(double time) const noexcept;

    /// The first actor's, for the nearest frame from the first to the last.
    [[nodiscard]] const FrameLog& log(long frame) const noexcept;
    [[nodiscard]] const Recording& recording() const noexcept { return recording_; }

private:
    void log_step();
    void keep_clone();
    void forget_old();

    std::unique_ptr<Scene> live_;
    std::unique_ptr<Scene> past_;  ///< Null at the last frame.
    long past_frame_ = 0;
    std::size_t memory_for_clones_;

    Recording recording_;
    std::deque<FrameLog> logs_;
    std::deque<Change<std::shared_ptr<const Scene>>> clones_;  ///< Each from before the edits of its frame.
    std::deque<Change<std::shared_ptr<const Project>>> projects_;
};

}  // namespace sinew
