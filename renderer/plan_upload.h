#pragma once

#include <span>
#include <vector>

#include "sinew/gpu_posing.h"

namespace sinew {

namespace gl {
class PlanBuffers;
}

/// A crowd's plans on their way to the GPU. The renderer that draws them lends it the driver's own memory for the next
/// ones, so the threads that write plans also upload them. No other renderer may draw it while that one lives.
class PlanUpload {
public:
    explicit PlanUpload(std::size_t size) : size_(size) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// False until the first `rewrite`, and after the renderer has gone and taken the plans with it.
    [[nodiscard]] bool has_plans() const noexcept { return stage_ != Stage::empty; }

    /// Write every one before the next draw, on any threads, and read none.
    [[nodiscard]] std::span<GpuPlan> rewrite() {
        stage_ = Stage::written;
        if (!lent_.empty()) return lent_;
        own_.resize(size_);
        return own_;
    }

private:
    friend class gl::PlanBuffers;

    enum class Stage { empty, written, sent } stage_ = Stage::empty;
    std::size_t size_;
    std::vector<GpuPlan> own_;  ///< Until some is lent.
    std::span<GpuPlan> lent_;
};

}  // namespace sinew
