#pragma once

#include <optional>

#include "renderer/gl/device.h"
#include "renderer/passes/look.h"
#include "renderer/solids.h"

namespace sinew::gl {

/// Draws shapes and bones, with one instanced draw for each primitive.
class SolidPass {
public:
    explicit SolidPass(Device& device) : device_(device) {}

    void draw(std::span<const Solid> solids, const Look& look);

private:
    struct GpuPrimitive {
        VertexArray layout;
        Buffer vertices;
        Buffer indices;
    };

    void bind_primitive(Primitive primitive);

    Device& device_;
    Buffer instances_;
    std::array<std::optional<GpuPrimitive>, primitive_count> primitives_;
    std::vector<Solid> sorted_;
};

}  // namespace sinew::gl
