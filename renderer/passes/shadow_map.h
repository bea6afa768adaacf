#pragma once

#include <map>

#include "renderer/gl/frame.h"

namespace sinew::gl {

/// Fits the smallest map around the casters near the camera's target. Its texels keep their size and their place in the
/// world as things move, so a shadow's edge does not crawl.
[[nodiscard]] ShadowView fit_shadow(const Frame& frame, std::span<const Bounds> casters);

class ShadowMap {
public:
    /// Binds a cleared map to draw the casters into, and leaves it on the shadow unit for what follows.
    void begin(int side);

private:
    struct Map {
        Texture depth;
        Framebuffer framebuffer;
    };

    std::map<int, Map> by_side_;
};

}  // namespace sinew::gl
