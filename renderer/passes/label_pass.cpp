#include "renderer/passes/label_pass.h"

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "renderer/text.h"

namespace sinew::gl {
namespace {

/// Raises `box` (left, bottom, right, top) until it overlaps none of `placed`.
glm::vec4 clear_of(glm::vec4 box, std::span<const glm::vec4> placed) {
    const auto overlaps = [&](const glm::vec4& other) {
        return box.x < other.z && other.x < box.z && box.y < other.w && other.y < box.w;
    };
    for (auto hit = std::ranges::find_if(placed, overlaps); hit != placed.end();
         hit = std::ranges::find_if(placed, overlaps)) {
        box += glm::vec4(0.0f, 1.0f, 0.0f, 1.0f) * (hit->w + 2.0f - box.y);
    }
    return box;
}

}  // namespace

const LabelPass::Caption& LabelPass::caption_of(const Label& label, int line_pixels) {
    const std::tuple key(label.text, line_pixels, label.colour.r, label.colour.g, label.colour.b);
    auto found = captions_.find(key);
    if (found == captions_.end()) {
        const Image image = draw_caption(label.text, static_cast<float>(line_pixels), label.colour);
        found = captions_.emplace(key, Caption{upload_image(image, GL_RGBA8), {image.width, image.height}}).first;
    }
    found->second.used = true;
    return found->second;
}

void LabelPass::draw(std::span<const Label> labels, const Frame& frame) {
    const glm::vec2 view = frame.size();
    const int line_pixels = std::max(frame.viewport.height / 40, std::clamp(frame.viewport.width / 52, 12, 17));
    std::vector<glm::vec4> placed;
    for (const Label& label : labels) {
        const std::optional<glm::vec2> anchor = project(frame.camera, view, label.position);
        if (!anchor || !(glm::distance(*anchor, 0.5f * view) < view.x + view.y)) continue;
        const Caption& caption = caption_of(label, line_pixels);
        // On whole pixels, to stay sharp.
        const glm::vec2 low = glm::round(glm::vec2(anchor->x - 0.5f * caption.size.x, view.y - anchor->y));
        placed.push_back(clear_of({low, low + caption.size}, placed));
        bind(picture_unit, caption.texture);
        set_state(Blend::straight, Depth::ignore);
        device_.draw_rectangle(device_.shaders.use("screen.vert", "label.frag"),
                               2.0f * placed.back() / glm::vec4(view, view) - 1.0f);
    }
    std::erase_if(captions_, [](const auto& entry) { return !entry.second.used; });
    for (auto& entry : captions_) entry.second.used = false;
}

}  // namespace sinew::gl
