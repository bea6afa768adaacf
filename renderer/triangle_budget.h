#pragma once

#include <algorithm>
#include <cmath>

namespace sinew {

/// How many triangles a crowd's member may have for its size on screen. It follows the GPU's time for a frame.
class TriangleBudget {
public:
    /// No level then loses detail that is larger than a pixel.
    static constexpr double most = 1.0;
    static constexpr double least = 0.005;
    static constexpr double affordable_seconds = 0.012;

    /// A share of the most triangles.
    [[nodiscard]] double density() const noexcept { return density_; }
    /// The size of the detail that a level may lose.
    [[nodiscard]] double allowed_pixels() const noexcept { return 1.0 / std::sqrt(density_); }

    /// Small steps, and none near the target, so that the levels drift and do not flicker.
    void follow(double gpu_seconds) noexcept {
        const double spare = affordable_seconds / std::max(gpu_seconds, 1e-6);
        if (spare > 1.0 && spare < 1.25) return;
        density_ = std::clamp(density_ * std::clamp(std::sqrt(spare), 0.8, 1.02), least, most);
    }

private:
    double density_ = most;
};

}  // namespace sinew
