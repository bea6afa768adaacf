#pragma once

#include <memory>

#include <gtest/gtest.h>

#include "renderer/offscreen.h"
#include "renderer/solids.h"
#include "tests/support/near.h"

namespace sinew::test {

/// One renderer for all of a program's tests, so that each shader compiles once. It closes as they end: before the
/// driver's exit handlers run, and before the leak check, which cannot see all that an open llvmpipe context holds.
struct SharedRenderer : testing::Environment {
    void TearDown() override { offscreen.reset(); }

    static inline std::unique_ptr<OffscreenRenderer> offscreen;
};

inline const testing::Environment* const shared_renderer = testing::AddGlobalTestEnvironment(new SharedRenderer);

inline Renderer& renderer() {
    if (!SharedRenderer::offscreen) SharedRenderer::offscreen = std::make_unique<OffscreenRenderer>();
    return SharedRenderer::offscreen->renderer;
}

/// Slot `i` is joint `i`, bound at the origin, and the palette is the identity.
inline Figure figure_of(Model model, int joints = 1) {
    for (int joint = static_cast<int>(model.skin.size()); joint < joints; ++joint) model.skin.push_back({joint});
    return {.model = std::make_shared<Model>(std::move(model)), .palette = std::vector<Affine>(joints)};
}

/// White, from -1 to 1, on slot 0.
inline Model cube() {
    Model model{.meshes = {mesh_of(Primitive::box)}, .materials = {Material{.colour = glm::vec4(1.0f)}}};
    for (Vertex& vertex : model.meshes[0].vertices) {
        vertex.uv = glm::vec2(vertex.position.x + 0.5f, 0.5f - vertex.position.y);
        vertex.position *= 2.0f;
    }
    return model;
}

inline Affine moved(float x, float y, float z, const glm::vec3& scale = glm::vec3(1.0f)) {
    return to_affine(Transform{{x, y, z}, no_rotation, scale});
}

}  // namespace sinew::test
