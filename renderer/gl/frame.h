#pragma once

#include "renderer/gl/objects.h"
#include "renderer/renderer.h"

namespace sinew::gl {

/// Where the shadow map lies in the world.
struct ShadowView {
    glm::mat4 clip_from_world{1.0f};
    float texel = 0.0f;  ///< Metres.
    int side = 0;        ///< Texels; 0 when nothing casts a shadow.
};

/// The view that one list is drawn in.
struct Frame {
    Frame(const DrawList& list, const Viewport& pixels, bool is_fine);

    [[nodiscard]] glm::vec2 size() const noexcept { return {viewport.width, viewport.height}; }

    /// The shader features that suit this frame's shadows.
    [[nodiscard]] unsigned shadow_features() const noexcept;

    /// Fills the shaders' `Frame` block, as seen through `matrix`.
    void upload(GLuint buffer, const glm::mat4& matrix) const;

    Camera camera;
    std::shared_ptr<const Environment> environment;  ///< Never null.
    Viewport viewport;
    bool fine;  ///< There is time for wider filters.
    bool hazy;
    float distance;  ///< From the eye to the target.
    glm::mat4 clip_from_world;
    ShadowView shadow;
};

}  // namespace sinew::gl
