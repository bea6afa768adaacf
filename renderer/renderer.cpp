#include "renderer/renderer.h"

#include <algorithm>

#include "renderer/gl/target.h"
#include "renderer/passes/painter.h"
#include "sinew/error.h"

namespace sinew {
namespace {

constexpr int fine_samples = 4;

void undo_premultiplying(Image& image) {
    for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
        const int alpha = image.pixels[i + 3];
        if (alpha == 0 || alpha == 255) continue;
        for (int c = 0; c < 3; ++c)
            image.pixels[i + c] = std::min((image.pixels[i + c] * 255 + alpha / 2) / alpha, 255);
    }
}

/// The host may have left anything set.
void reset_host_state() {
    for (const GLenum capability : {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB}) glDisable(capability);
    glBlendEquation(GL_FUNC_ADD);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void leave_plain_state() {
    gl::set_state(gl::Blend::none, gl::Depth::ignore);
    glDepthMask(GL_TRUE);
    glBindVertexArray(0);
    glUseProgram(0);
    gl::bind(gl::picture_unit, 0);
}

}  // namespace

struct Renderer::State {
    /// Frees what is no longer used, and draws the sheets of new flipbooks.
    void prepare(const DrawList& list);

    /// Into the bound framebuffer.
    void paint(const DrawList& list, const Viewport& viewport, int samples, bool labels);

    /// Its alpha is premultiplied.
    Image paint_image(const DrawList& list, int width, int height, int samples, bool labels);

    Image paint_sheet(const Flipbook& flipbook);
    gl::Texture upload_sheet(const Flipbook& flipbook);

    gl::Device device;
    gl::Painter painter{device};
    gl::Target multisampled;
    gl::Target resolved;
};

void Renderer::State::prepare(const DrawList& list) {
    reset_host_state();
    painter.sheets.drop_unused();
    painter.skins.models.drop_unused();
    painter.crowds.rigs.drop_unused();
    painter.crowds.uploads.drop_unused();
    for (const SpriteBatch& batch : list.sprites) {
        if (!batch.flipbook || batch.sprites.empty()) continue;
        painter.sheets.get(batch.flipbook, [&] { return upload_sheet(*batch.flipbook); });
    }
    device.counts = {};
    painter.crowds.start_frame(!list.planned_crowds.empty());
}

Image Renderer::State::paint_sheet(const Flipbook& flipbook) {
    Image sheet(flipbook.width(), flipbook.height());
    for (int frame = 0; frame < std::ssize(flipbook.frames); ++frame) {
        const Image column = paint_image(flipbook.column(frame), flipbook.cell.x, sheet.height, fine_samples, false);
        paste(sheet, column, frame * flipbook.cell.x, 0);
    }
    return sheet;
}

gl::Texture Renderer::State::upload_sheet(const Flipbook& flipbook) {
    Image image = paint_sheet(flipbook);
    while (std::max(image.width, image.height) > device.texture_side) image = halve(image);
    gl::Texture sheet = gl::upload_image(image, GL_RGBA8);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 4);  // Smaller levels would mix neighbouring cells.
    glGenerateMipmap(GL_TEXTURE_2D);
    gl::set_sampling(device.software ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return sheet;
}

void Renderer::State::paint(const DrawList& list, const Viewport& viewport, int samples, bool labels) {
    const bool fine = samples > 1 || !device.software;
    gl::Frame frame(list, viewport, fine);
    if (samples > 1) {
        const gl::KeepFramebuffer destination;
        gl::Frame offscreen(list, {0, 0, viewport.width, viewport.height}, fine);
        multisampled.bind(viewport.width, viewport.height, samples);
        painter.paint(list, offscreen, false);
        resolved.bind(viewport.width, viewport.height, 1);
        multisampled.copy(resolved.framebuffer());
        if (destination.name != resolved.framebuffer()) resolved.copy(destination.name, viewport.x, viewport.y);
        glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    } else {
        painter.paint(list, frame, list.backdrop);
    }
    if (labels) painter.paint_labels(list, frame);
    leave_plain_state();
}

Image Renderer::State::paint_image(const DrawList& list, int width, int height, int samples, bool labels) {
    const gl::KeepFramebuffer kept;
    resolved.bind(width, height, 1);
    paint(list, {0, 0, width, height}, samples, labels);
    return gl::read_framebuffer({0, 0, width, height});
}

Renderer::Renderer(FunctionLoader loader) {
    if (gladLoadGL(loader) < GLAD_MAKE_VERSION(3, 3))
        throw MachineError("the graphics driver does not offer OpenGL 3.3");
    state_ = std::make_unique<State>();
}

Renderer::~Renderer() = default;

void Renderer::draw(const DrawList& list, const Viewport& viewport, const RenderOptions& options) {
    if (viewport.width <= 0 || viewport.height <= 0) return;
    state_->prepare(list);
    if (!list.planned_crowds.empty()) state_->painter.crowds.adapt();
    const int affordable = state_->device.software ? 1 : fine_samples;
    state_->paint(list, viewport, options.samples > 0 ? options.samples : affordable, options.labels);
}

Image Renderer::render(const DrawList& list, int width, int height, const RenderOptions& options) {
    state_->prepare(list);
    Image image =
        state_->paint_image(list, width, height, options.samples > 0 ? options.samples : fine_samples, options.labels);
    if (!list.planned_crowds.empty()) state_->painter.crowds.take_counts();
    if (!list.backdrop) undo_premultiplying(image);
    return image;
}

Image Renderer::render(const Flipbook& flipbook) {
    state_->prepare({});
    Image image = state_->paint_sheet(flipbook);
    undo_premultiplying(image);
    return image;
}

Image Renderer::read_pixels(const Viewport& viewport) const {
    Image image = gl::read_framebuffer(viewport);
    for (std::size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
    return image;
}

std::vector<SkinnedVertex> Renderer::skin_on_gpu(const Figure& figure) {
    if (!figure.model) return {};
    // Nothing is rasterised, but a draw still needs a complete framebuffer and a buffer behind each uniform block.
    const gl::KeepFramebuffer kept;
    state_->resolved.bind(1, 1, 1);
    const gl::Buffer frame_block;
    const gl::Frame frame({}, {}, false);
    frame.upload(frame_block, frame.clip_from_world);
    std::vector<SkinnedVertex> skinned = state_->painter.skins.read_back(figure);
    leave_plain_state();
    return skinned;
}

std::vector<Affine> Renderer::pose_on_gpu(const std::shared_ptr<const GpuRig>& rig, std::span<const GpuPlan> plans) {
    std::vector<Affine> palettes = state_->painter.crowds.read_back(rig, plans);
    leave_plain_state();
    return palettes;
}

std::vector<std::string> Renderer::take_warnings() {
    return std::exchange(state_->device.warnings, {});
}

const std::string& Renderer::device_name() const noexcept {
    return state_->device.name;
}

Abilities Renderer::abilities() const noexcept {
    return {state_->device.software, state_->device.computes};
}

RenderCounts Renderer::counts() const noexcept {
    return state_->painter.crowds.with_counts(state_->device.counts);
}

int Renderer::resident_models() const noexcept {
    return state_->painter.skins.models.size();
}

void Renderer::limit_palette_texels(int texels) noexcept {
    state_->device.palette_texels = std::min(texels, gl::get_integer(GL_MAX_TEXTURE_BUFFER_SIZE));
}

}  // namespace sinew
