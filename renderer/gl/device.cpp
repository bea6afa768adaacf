#include "renderer/gl/device.h"

namespace sinew::gl {

Device::Device() : name(reinterpret_cast<const char*>(glGetString(GL_RENDERER))) {
    for (const char* rasteriser : {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"}) {
        software = software || name.find(rasteriser) != std::string::npos;
    }
}

void Device::draw_quads(std::size_t count) {
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count));
    counts.draws += 1;
    counts.triangles += 2 * static_cast<long>(count);
}

void Device::draw_rectangle(const Program& program, const glm::vec4& rectangle) {
    program.set("rectangle", rectangle);
    glBindVertexArray(no_vertices);
    draw_quads(1);
}

void Device::draw_triangles(int indices, std::size_t instances) {
    glDrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_INT, nullptr, static_cast<GLsizei>(instances));
    counts.draws += 1;
    counts.triangles += indices / 3 * static_cast<long>(instances);
}

}  // namespace sinew::gl
