#pragma once

#include <memory>
#include <string>
#include <vector>

#include "renderer/draw_list.h"
#include "renderer/image.h"
#include "renderer/skinning.h"

namespace sinew {

/// Framebuffer pixels, from the bottom left.
struct Viewport {
    int x = 0;
    int y = 0;
    int width = 1280;
    int height = 720;
};

struct RenderOptions {
    /// Samples a pixel, or 0 to choose: four, except in a window on a software rasteriser, which gets one.
    int samples = 0;
    bool labels = true;  ///< Turn off to draw the list's labels yourself; see `project`.
};

/// What the last frame took.
struct RenderCounts {
    int draws = 0;
    long triangles = 0;
    int figures_culled = 0;

    // Of planned crowds. No frame waits for these, so in a window they are a frame or two old.
    int members_posed = 0;
    double gpu_seconds = 0.0;  ///< For the whole picture.
};

/// Draws lists with OpenGL 3.3 or later. One context must be current on this thread for the whole of its life.
/// Shaders, meshes and textures are prepared when first needed.
class Renderer {
public:
    using Function = void (*)();
    using FunctionLoader = Function (*)(const char* name);

    /// Takes `glfwGetProcAddress` or `OffscreenContext::function`. Throws MachineError without OpenGL 3.3.
    explicit Renderer(FunctionLoader loader);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Fills `viewport` of the bound framebuffer, which needs a 24-bit depth buffer, and neither samples nor sRGB.
    void draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options = {});

    /// Draws offscreen. Throws MachineError if the picture is too large for this machine.
    [[nodiscard]] Image render(const DrawList& list, int width, int height, const RenderOptions& options = {});

    /// The flipbook's sheet, on a clear ground.
    [[nodiscard]] Image render(const Flipbook& flipbook);

    /// From the bound framebuffer, made opaque.
    [[nodiscard]] Image read_pixels(const Viewport& viewport) const;

    /// As `skin_vertices`, but read back from the vertex shader that draws.
    [[nodiscard]] std::vector<SkinnedVertex> skin_on_gpu(const Figure& figure);

    /// Up to 65,535 plans' palettes, end to end, read back from the compute shader. Needs `Abilities::poses_crowds`.
    [[nodiscard]] std::vector<Affine> pose_on_gpu(const std::shared_ptr<const GpuRig>& rig,
                                                  std::span<const GpuPlan> plans);

    /// Faults met since the last call, such as a damaged texture. Drawing goes on without the faulty part.
    [[nodiscard]] std::vector<std::string> take_warnings();

    [[nodiscard]] const std::string& device_name() const noexcept;
    [[nodiscard]] Abilities abilities() const noexcept;
    [[nodiscard]] RenderCounts counts() const noexcept;

    /// How many models have a copy on the GPU.
    [[nodiscard]] int resident_models() const noexcept;

    /// Lowers the size of a palette upload to what a smaller GPU would allow.
    void limit_palette_texels(int texels) noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sinew
