#include "renderer/gl/plan_buffers.h"

namespace sinew::gl {

PlanBuffers::~PlanBuffers() {
    if (const std::shared_ptr<PlanUpload> plans = upload_.lock()) *plans = PlanUpload(plans->size());
}

GLuint PlanBuffers::latest() {
    PlanUpload& plans = *upload_.lock();
    if (plans.stage_ != PlanUpload::Stage::written) return latest_;
    plans.stage_ = PlanUpload::Stage::sent;
    const auto bytes = static_cast<GLsizeiptr>(plans.size() * sizeof(GpuPlan));
    if (plans.lent_.empty()) {
        upload(GL_COPY_READ_BUFFER, next_, std::exchange(plans.own_, {}));
        glBindBuffer(GL_COPY_READ_BUFFER, latest_);
        glBufferData(GL_COPY_READ_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, next_);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    std::swap(latest_, next_);

    // Invalidated, so that a frame that is still reading it never makes this wait.
    glBindBuffer(GL_COPY_READ_BUFFER, next_);
    void* memory = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    plans.lent_ = {static_cast<GpuPlan*>(memory), memory ? plans.size() : 0};
    return latest_;
}

}  // namespace sinew::gl
