#include "renderer/passes/painter.h"

#include <algorithm>

#include "renderer/bones.h"
#include "renderer/environment.h"
#include "renderer/gl/target.h"
#include "renderer/passes/backdrop.h"

namespace sinew::gl {
namespace {

bool has_mesh(const Figure& figure) {
    return figure.model && !figure.model->meshes.empty();
}

float wash_of(ViewMode view) {
    if (view == ViewMode::wireframe) return 1.0f;
    return view == ViewMode::overlay ? 0.55f : 0.0f;
}

Look look_of(const Figure& figure, ViewMode view, const Frame& frame) {
    if (view == ViewMode::weights || !figure.heat.empty()) return {heat | unshadowed};
    if (figure.surface != SurfaceView::material) return {surface_view | unshadowed, 1.0f, 0.0f, figure.surface};
    return {frame.shadow_features(), 1.0f, wash_of(view)};
}

Texture upload_reflections(const Environment& environment) {
    Texture cube;
    bind(environment_unit, cube, GL_TEXTURE_CUBE_MAP);
    for (int level = 0; level < Environment::levels; ++level) {
        const int side = Environment::side >> level;
        for (int face = 0; face < 6; ++face) {
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA32F, side, side, 0, GL_RGB, GL_FLOAT,
                         &environment.reflections[level][std::size_t{1} * face * side * side]);
        }
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, Environment::levels - 1);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return cube;
}

bool is_drawable(const CrowdBatch& batch) {
    return batch.model && !batch.members.empty();
}

}  // namespace

Painter::Painter(Device& device)
    : skins(device),
      crowds(device, skins),
      device_(device),
      solids_(device),
      sprites_(device),
      marks_(device),
      edges_(device),
      labels_(device) {}

void Painter::plan_figure(Plan& plan, const Figure& figure, ViewMode view, const Frustum& frustum) {
    const bool is_ghost = figure.opacity < 1.0f;
    if (!has_mesh(figure) || (view == ViewMode::skeleton && figure.skeleton != nullptr)) {
        const std::size_t first = plan.solids.size();
        append_bones(plan.solids, figure);
        for (const Solid& bone : std::span(plan.solids).subspan(first)) plan.subject.add(bounds_of(bone));
        return;
    }
    const Bounds bounds = skins.bounds(figure);
    if (!frustum.touches(with_shadow(bounds, std::min(bounds.low.y, 0.0f)))) {
        ++device_.counts.figures_culled;
        return;
    }
    (is_ghost ? plan.ghosts : plan.figures).push_back(&figure);
    if (is_ghost) return;
    plan.casters.push_back(bounds);
    plan.subject.add(bounds);
    if (view == ViewMode::overlay) append_bones(plan.bones_on_top, figure);
}

Painter::Plan Painter::make_plan(const DrawList& list, const Frame& frame) {
    Plan plan;
    const Frustum frustum(frame.clip_from_world);
    for (const Figure& figure : list.figures) plan_figure(plan, figure, list.view, frustum);
    for (const CrowdBatch& batch : list.crowds) {
        if (is_drawable(batch)) plan.casters.push_back(skins.bounds(batch));
    }
    for (const PlannedCrowd& crowd : list.planned_crowds) plan.casters.push_back(crowd.all);
    for (const Shape& shape : list.shapes) append_solids(plan.solids, shape);

    const auto see_through = std::stable_partition(plan.solids.begin(), plan.solids.end(),
                                                   [](const Solid& solid) { return solid.colour.a >= 1.0f; });
    plan.see_through_solids.assign(see_through, plan.solids.end());
    plan.solids.erase(see_through, plan.solids.end());
    for (const Solid& solid : plan.solids) plan.casters.push_back(bounds_of(solid));
    return plan;
}

void Painter::cast_shadows(const DrawList& list, const Plan& plan, const Frame& frame) {
    const KeepFramebuffer kept;
    shadow_map_.begin(frame.shadow.side);
    frame.upload(frame_block_, frame.shadow.clip_from_world);
    const Look look{depth_only};
    const int coarser = frame.fine ? 0 : 1;
    for (const Figure* figure : plan.figures)
        skins.draw(*figure, look, std::min(figure->detail + coarser, first_proxy_level - 1));  // A proxy has no morphs.
    for (const CrowdBatch& batch : list.crowds) {
        if (is_drawable(batch)) skins.draw(batch, look, batch.detail + 2 * coarser);
    }
    crowds.draw(look);
    solids_.draw(plan.solids, look);
}

void Painter::paint_meshes(const DrawList& list, const Plan& plan, const Frame& frame) {
    const float wash = wash_of(list.view);
    for (const Figure* figure : plan.figures) {
        skins.draw(*figure, look_of(*figure, list.view, frame), figure->detail);
    }
    for (const CrowdBatch& batch : list.crowds) {
        // A member whose caster is much coarser than itself would be blotched by its own shadow.
        const unsigned features = frame.fine && batch.detail <= 1 ? frame.shadow_features() : unshadowed;
        if (is_drawable(batch)) skins.draw(batch, {features, 1.0f, wash}, batch.detail);
    }
    crowds.draw({frame.fine ? frame.shadow_features() : unshadowed, 1.0f, wash});
}

void Painter::paint_translucent(const DrawList& list, const Plan& plan, const Frame& frame) {
    std::vector<const Figure*> figures = plan.figures;
    std::ranges::stable_sort(figures, std::greater(), [&frame](const Figure* figure) {
        return glm::distance(figure->world_from_model.translation(), frame.camera.eye);
    });
    for (const Figure* figure : figures)
        skins.draw_translucent(*figure, look_of(*figure, list.view, frame), frame.camera);
}

void Painter::paint_wires(const DrawList& list, const Plan& plan) {
    const Look look{wires, 0.27f};
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    for (const Figure* figure : plan.figures) skins.draw(*figure, look, figure->detail);
    for (const CrowdBatch& batch : list.crowds) {
        if (is_drawable(batch)) skins.draw(batch, look, batch.detail);
    }
    crowds.draw(look);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void Painter::paint_ghosts(const Plan& plan) {
    solids_.draw(plan.see_through_solids, {ghost});
    // Depth goes first, so that only a ghost's nearest surface shows, and none of its insides.
    // The offset lets a figure win wherever its own ghost lies on it.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.0f, 8.0f);
    for (const Figure* figure : plan.ghosts) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        skins.draw(*figure, {depth_only}, figure->detail);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        skins.draw(*figure, {ghost, figure->opacity}, figure->detail);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void Painter::paint(const DrawList& list, Frame& frame, bool smooth_edges) {
    environments_.drop_unused();
    bind(environment_unit, environments_.get(frame.environment, [&] { return upload_reflections(*frame.environment); }),
         GL_TEXTURE_CUBE_MAP);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    crowds.pose(list.planned_crowds, frame);
    const Plan plan = make_plan(list, frame);
    if (list.shadows) frame.shadow = fit_shadow(frame, plan.casters);
    if (frame.shadow.side > 0) cast_shadows(list, plan, frame);

    frame.upload(frame_block_, frame.clip_from_world);
    clear_view(frame, list.backdrop);
    if (list.backdrop) draw_backdrop(device_, frame, plan.casters);
    solids_.draw(plan.solids, {frame.shadow_features()});
    marks_.draw(list.decals);

    const bool wired = list.view == ViewMode::wireframe;
    set_enabled(GL_POLYGON_OFFSET_FILL, wired);
    glPolygonOffset(1.0f, 2.0f);
    paint_meshes(list, plan, frame);
    glDisable(GL_POLYGON_OFFSET_FILL);
    if (wired) paint_wires(list, plan);

    for (const SpriteBatch& batch : list.sprites) {
        if (!batch.flipbook || batch.sprites.empty()) continue;
        sprites_.draw(batch, sheets.get(batch.flipbook, [] { return Texture(); }), frame,
                      list.backdrop && list.shadows);
    }
    marks_.draw(list.lines, false);
    paint_translucent(list, plan, frame);
    paint_ghosts(plan);

    // Squeezed into the front of the depth range, bones hide one another and nothing hides them.
    glDepthRange(0.0, 0.05);
    solids_.draw(plan.bones_on_top, {unshadowed});
    glDepthRange(0.0, 1.0);

    if (smooth_edges && list.crowds.empty() && list.planned_crowds.empty()) edges_.smooth(frame, plan.subject);
    marks_.draw(list.lines, true);
    crowds.finish();
}

}  // namespace sinew::gl
