#pragma once

#include <string>
#include <vector>

#include "renderer/gl/shaders.h"
#include "renderer/renderer.h"

namespace sinew::gl {

/// What every pass shares: the context's limits, the shaders, and the tallies.
struct Device {
    Device();

    /// Quads whose corners the vertex shader makes, from the bound vertex array's instance data.
    void draw_quads(std::size_t count);

    /// One quad that takes no vertex data: `rectangle` goes to the uniform of that name.
    void draw_rectangle(const Program& program, const glm::vec4& rectangle);

    void draw_triangles(int indices, std::size_t instances);

    std::string name;
    bool software = false;
    bool computes = GLAD_GL_VERSION_4_3 != 0;
    int palette_texels = get_integer(GL_MAX_TEXTURE_BUFFER_SIZE);
    int texture_side = get_integer(GL_MAX_TEXTURE_SIZE);

    Shaders shaders;
    VertexArray no_vertices;
    RenderCounts counts;
    std::vector<std::string> warnings;
};

}  // namespace sinew::gl
