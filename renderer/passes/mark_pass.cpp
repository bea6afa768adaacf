#include "renderer/passes/mark_pass.h"

#include <algorithm>
#include <iterator>

namespace sinew::gl {

MarkPass::MarkPass(Device& device) : device_(device) {
    glBindBuffer(GL_ARRAY_BUFFER, instances_);
    glBindVertexArray(line_layout_);
    const Records line{sizeof(Line), true};
    line.floats(0, 3, offsetof(Line, from));
    line.floats(1, 3, offsetof(Line, to));
    line.floats(2, 4, offsetof(Line, colour));
    line.floats(3, 1, offsetof(Line, width));

    glBindVertexArray(decal_layout_);
    const Records decal{sizeof(Decal), true};
    decal.integers(0, 1, offsetof(Decal, kind));
    decal.floats(1, 3, offsetof(Decal, position));
    decal.floats(2, 3, offsetof(Decal, normal));
    decal.floats(3, 2, offsetof(Decal, heading));
    decal.floats(4, 4, offsetof(Decal, colour));
}

void MarkPass::draw(std::span<const Decal> decals) {
    if (decals.empty()) return;
    device_.shaders.use("decal.vert", "decal.frag");
    set_state(Blend::straight, Depth::test);
    glBindVertexArray(decal_layout_);
    upload(GL_ARRAY_BUFFER, instances_, decals);
    device_.draw_quads(decals.size());
}

void MarkPass::draw(std::span<const Line> lines, bool on_top) {
    chosen_.clear();
    std::ranges::copy_if(lines, std::back_inserter(chosen_), [&](const Line& line) { return line.on_top == on_top; });
    if (chosen_.empty()) return;
    device_.shaders.use("line.vert", "line.frag");
    set_state(Blend::straight, on_top ? Depth::ignore : Depth::test);
    glBindVertexArray(line_layout_);
    upload(GL_ARRAY_BUFFER, instances_, chosen_);
    device_.draw_quads(chosen_.size());
}

}  // namespace sinew::gl
