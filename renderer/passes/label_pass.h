#pragma once

#include <map>
#include <string>

#include "renderer/gl/device.h"
#include "renderer/gl/frame.h"

namespace sinew::gl {

/// Draws labels, keeping each one's picture while it stays on screen.
class LabelPass {
public:
    explicit LabelPass(Device& device) : device_(device) {}

    void draw(std::span<const Label> labels, const Frame& frame);

private:
    struct Caption {
        Texture texture;
        glm::vec2 size;
        bool used = true;
    };

    const Caption& caption_of(const Label& label, int line_pixels);

    Device& device_;
    std::map<std::tuple<std::string, int, float, float, float>, Caption> captions_;
};

}  // namespace sinew::gl
