#include "app/scene/sheets.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/scene/actor.h"
#include "app/scene/input.h"
#include "app/scene/variant.h"
#include "renderer/bones.h"
#include "renderer/flipbook.h"
#include "renderer/renderer.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int cell_height = 480;
constexpr int gutter = 2;
constexpr glm::vec3 stage{0.5f, 0.0f, 0.5f};  // Off the grid's lines, which would run between the legs.
constexpr int sheet_sprite_pixels = 192;
constexpr float sheet_field_of_view = 0.22f;  // A long lens, so that poses can be compared.

/// A loop's last frame would repeat its first, so it is left out.
float time_of(const Clip& clip, int frame, int frames) {
    return clip.duration * frame / std::max(clip.loops ? frames : frames - 1, 1);
}

/// They refer to the character's skeleton.
std::vector<Figure> poses_of(const Character& character, const Clip& clip, int frames) {
    Actor actor(character);
    actor.instance = Instance(make_variant(character, {.clip = clip.name, .holds_clip = true}));
    std::vector<Figure> poses;
    for (int frame = 0; frame < frames; ++frame) {
        actor.set(setting::clip_time, time_of(clip, frame, frames));
        actor.instance.update(0.0);
        actor.instance.set_placement({});
        actor.evaluate(nullptr);
        poses.push_back(actor.figure());
    }
    return poses;
}

/// One camera and cell size that hold every pose, from the front and from the side.
struct Framing {
    explicit Framing(const std::vector<Figure>& poses) {
        Bounds bounds{glm::vec3(-1e-4f), glm::vec3(1e-4f)};
        for (const Figure& pose : poses) bounds.add(measure(pose));
        middle = bounds.centre() * glm::vec3(1.0f, 0.0f, 1.0f);
        const float width = 2.3f * std::max(bounds.half_size().x, bounds.half_size().z);
        const float height = std::max(2.6f * bounds.half_size().y, width / 1.6f);
        size = {std::max(static_cast<int>(cell_height * width / height), cell_height / 2), cell_height};

        const float distance = 0.5f * height / std::tan(0.5f * sheet_field_of_view) + 0.25f * width;
        camera.target = bounds.centre().y * up_axis + stage;
        camera.eye = camera.target + distance * glm::normalize(glm::vec3(0.0f, 0.07f, 1.0f));
        camera.field_of_view = sheet_field_of_view;
    }

    /// A label that sits centred above row `y` of a cell.
    [[nodiscard]] Label caption(std::string text, float y) const {
        const Ray ray = ray_through(camera, size, {0.5f * size.x, y});
        return {ray.origin + glm::distance(camera.eye, camera.target) * ray.direction, std::move(text)};
    }

    Camera camera;
    glm::vec3 middle{0.0f};
    glm::ivec2 size{0};
};

}  // namespace

Image contact_sheet(Renderer& renderer, const Character& character, int clip, int frames) {
    const Clip& played = character.description().clips.at(clip);
    const std::vector<Figure> poses = poses_of(character, played, frames);
    const Framing framing(poses);
    const glm::ivec2 step = framing.size + gutter;
    Image sheet(frames * step.x - gutter, 2 * step.y - gutter);
    std::ranges::fill(sheet.pixels, 255);

    for (int row = 0; row < 2; ++row) {
        for (int frame = 0; frame < frames; ++frame) {
            // The figure turns and not the camera, so that both rows are lit alike.
            DrawList list{.camera = framing.camera, .figures = {poses[frame]}};
            list.figures[0].world_from_model =
                to_affine(Placement{stage, 0.5f * pi * row} * Placement{-framing.middle});
            if (row == 0 && frame == 0) list.labels.push_back(framing.caption(played.name, 30.0f));
            if (row == 1)
                list.labels.push_back(
                    framing.caption(fmt::format("{:.2f} s", time_of(played, frame, frames)), cell_height - 6.0f));
            paste(sheet, renderer.render(list, framing.size.x, framing.size.y), frame * step.x, row * step.y);
        }
    }
    return sheet;
}

Image sprite_sheet(Renderer& renderer, const Character& character, int clip, int frames) {
    return renderer.render(
        Flipbook(poses_of(character, character.description().clips.at(clip), frames), sheet_sprite_pixels));
}

}  // namespace sinew
