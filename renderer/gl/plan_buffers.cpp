#include "renderer/gl/plan_buffers.h"

namespace sinew::gl {

PlanBuffers::~PlanBuffers() {
    if (const std::shared_ptr<PlanUpload> plans = upload_.lock()) *plans = PlanUpload(plans->size());
}

GLuint PlanBuffers::latest() {
    PlanUpload& plans = *upload_.lock();
    if (plans.stage_ != PlanUpload::Stage::written) return latest_;
    plans.stage_ = PlanUpload::Stage::sent;
    if (plans.lent_.empty()) {
        upload(GL_COPY_READ_BUFFER, next_, std::exchange(plans.own_, {}));
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, next_);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    std::swap(latest_, next_);

    // New storage, so that a frame that is still reading the old never makes this wait.
    const auto bytes = static_cast<GLsizeiptr>(plans.size() * sizeof(GpuPlan));
    glBindBuffer(GL_COPY_READ_BUFFER, next_);
    glBufferData(GL_COPY_READ_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
    void* memory = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    plans.lent_ = {static_cast<GpuPlan*>(memory), memory ? plans.size() : 0};
    return latest_;
}

}  // namespace sinew::gl
