#pragma once

#include <filesystem>
#include <optional>

#include "anim/platform/file_draft.h"
#include "anim/platform/process.h"

namespace sinew {
struct Image;
}

namespace sinew::commands {

/// A GIF or an MP4, encoded by ffmpeg. An old file of that name stays until the new one is whole.
/// Failures throw MachineError.
class VideoFile {
public:
    /// The rate is `fps`, or less if the format cannot play that.
    VideoFile(const std::filesystem::path& path, int width, int height, double fps);

    /// Whether the video has fallen behind a scene at `time`.
    [[nodiscard]] bool wants_frame(double time) const noexcept;
    [[nodiscard]] bool is_empty() const noexcept { return frames_ == 0; }

    void add(const Image& frame);
    void finish();

private:
    FileDraft draft_;
    double fps_;
    long frames_ = 0;
    std::optional<Process> ffmpeg_;
};

}  // namespace sinew::commands
