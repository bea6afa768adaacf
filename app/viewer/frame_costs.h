#pragma once

#include <array>
#include <string>

namespace sinew {
struct FrameTimes;
}  // namespace sinew

namespace sinew::viewer {

/// Seconds that the viewer's last frame spent outside the scene.
struct FrameCosts {
    double recording = 0.0;
    double panels = 0.0;
    double drawing = 0.0;  ///< Until the frame was handed over, with any wait for the display.
    double whole = 0.0;    ///< From the frame before.
    long triangles = 0;
    int draws = 0;
};

struct StageCost {
    const char* name = "";
    const char* summary = "";
    double seconds = 0.0;
};

/// Sums up a run of frames, by stage.
class CostTally {
public:
    using Stages = std::array<StageCost, 8>;

    void add(const FrameTimes& scene, const FrameCosts& costs);

    [[nodiscard]] int frames() const noexcept { return frames_; }
    [[nodiscard]] double seconds() const noexcept { return seconds_; }
    [[nodiscard]] double mean_frame() const noexcept;
    [[nodiscard]] Stages mean_stages() const noexcept;

    /// The frame rate, then a line for each stage.
    [[nodiscard]] std::string report() const;

private:
    Stages sums_;
    double seconds_ = 0.0;
    int frames_ = 0;
};

/// In microseconds or milliseconds.
[[nodiscard]] std::string time_text(double seconds);

}  // namespace sinew::viewer
