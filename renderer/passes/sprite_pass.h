#pragma once

#include "renderer/flipbook.h"
#include "renderer/gl/device.h"
#include "renderer/gl/frame.h"

namespace sinew::gl {

/// Draws flipbook pictures that face the camera, and their shadows on the floor.
class SpritePass {
public:
    explicit SpritePass(Device& device);

    /// `sheet` holds the flipbook's pictures, premultiplied.
    void draw(const SpriteBatch& batch, GLuint sheet, const Frame& frame, bool with_shadows);

private:
    Device& device_;
    Buffer instances_;
    VertexArray layout_;
    std::vector<std::pair<float, int>> order_;
    std::vector<Sprite> sorted_;
};

}  // namespace sinew::gl
