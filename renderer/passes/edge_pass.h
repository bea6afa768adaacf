#pragma once

#include "renderer/gl/device.h"
#include "renderer/gl/frame.h"

namespace sinew::gl {

/// Anti-aliasing for a software rasteriser: a filter over just the part of the picture that the characters are in.
class EdgePass {
public:
    explicit EdgePass(Device& device) : device_(device) {}

    /// Does nothing when `subject` fills so much of the view that the filter would slow the frame.
    void smooth(const Frame& frame, const Bounds& subject);

private:
    Device& device_;
    Texture copy_;
    glm::ivec2 size_{0};
};

}  // namespace sinew::gl
