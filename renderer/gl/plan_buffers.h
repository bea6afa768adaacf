#pragma once

#include <memory>

#include "renderer/gl/objects.h"
#include "renderer/plan_upload.h"

namespace sinew::gl {

/// The driver's side of a `PlanUpload`: one buffer that the GPU reads, and one that is mapped for the next plans.
class PlanBuffers {
public:
    explicit PlanBuffers(const std::shared_ptr<PlanUpload>& upload) : upload_(upload) {}
    PlanBuffers(PlanBuffers&&) = default;
    PlanBuffers& operator=(PlanBuffers&&) = delete;
    ~PlanBuffers();

    /// The buffer with the plans that were written last.
    [[nodiscard]] GLuint latest();

private:
    std::weak_ptr<PlanUpload> upload_;
    Buffer latest_;
    Buffer next_;
};

}  // namespace sinew::gl
