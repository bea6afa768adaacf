#include "renderer/passes/sprite_pass.h"

#include <algorithm>

#include <glm/geometric.hpp>

namespace sinew::gl {

SpritePass::SpritePass(Device& device) : device_(device) {
    glBindVertexArray(layout_);
    glBindBuffer(GL_ARRAY_BUFFER, instances_);
    const Records sprite{sizeof(Sprite), true};
    sprite.floats(0, 4, offsetof(Sprite, position));
    sprite.floats(1, 3, offsetof(Sprite, tint));
    sprite.integers(2, 1, offsetof(Sprite, frame));
    sprite.floats(3, 2, offsetof(Sprite, build));
}

void SpritePass::draw(const SpriteBatch& batch, GLuint sheet, const Frame& frame, bool with_shadows) {
    // Far to near, as their soft edges are blended.
    const glm::vec3 backwards = frame.camera.eye - frame.camera.target;
    order_.clear();
    for (const Sprite& sprite : batch.sprites) order_.emplace_back(glm::dot(sprite.position, backwards), order_.size());
    std::ranges::sort(order_);
    sorted_.clear();
    for (const auto& entry : order_) sorted_.push_back(batch.sprites[entry.second]);

    glBindVertexArray(layout_);
    upload(GL_ARRAY_BUFFER, instances_, sorted_);
    bind(picture_unit, sheet);
    set_state(Blend::premultiplied, Depth::test);
    const auto draw_all = [&](unsigned features) {
        const Program program = device_.shaders.use("sprite.vert", "sprite.frag", features);
        program.set("cells", glm::vec2(batch.flipbook->frames.size(), batch.flipbook->directions));
        program.set("extent", batch.flipbook->extent);
        device_.draw_quads(sorted_.size());
    };
    if (with_shadows) draw_all(shadow);
    draw_all(0);
}

}  // namespace sinew::gl
