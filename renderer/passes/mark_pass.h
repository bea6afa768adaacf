#pragma once

#include "renderer/gl/device.h"

namespace sinew::gl {

/// Draws lines and decals, which smooth their own edges.
class MarkPass {
public:
    explicit MarkPass(Device& device);

    void draw(std::span<const Decal> decals);

    /// Those whose `on_top` matches.
    void draw(std::span<const Line> lines, bool on_top);

private:
    Device& device_;
    Buffer instances_;
    VertexArray line_layout_;
    VertexArray decal_layout_;
    std::vector<Line> chosen_;
};

}  // namespace sinew::gl
