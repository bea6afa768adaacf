#pragma once

#include "renderer/passes/crowd_pass.h"
#include "renderer/passes/edge_pass.h"
#include "renderer/passes/label_pass.h"
#include "renderer/passes/mark_pass.h"
#include "renderer/passes/shadow_map.h"
#include "renderer/passes/skin_pass.h"
#include "renderer/passes/solid_pass.h"
#include "renderer/passes/sprite_pass.h"

namespace sinew::gl {

/// Puts the passes in order: decides what of a list is seen and how, and draws it into the bound framebuffer.
class Painter {
public:
    explicit Painter(Device& device);

    /// Every flipbook in the list must be in `sheets`.
    void paint(const DrawList& list, Frame& frame, bool smooth_edges);

    void paint_labels(const DrawList& list, const Frame& frame) { labels_.draw(list.labels, frame); }

    SkinPass skins;
    CrowdPass crowds;
    SharedCache<Flipbook, Texture> sheets;

private:
    /// A list's contents, culled and sorted by how they are drawn.
    struct Plan {
        std::vector<const Figure*> figures;
        std::vector<const Figure*> ghosts;
        std::vector<Solid> solids;
        std::vector<Solid> see_through_solids;
        std::vector<Solid> bones_on_top;
        std::vector<Bounds> casters;
        Bounds subject;  ///< Around the figures.
    };

    Plan make_plan(const DrawList& list, const Frame& frame);
    void plan_figure(Plan& plan, const Figure& figure, ViewMode view, const Frustum& frustum);
    void cast_shadows(const DrawList& list, const Plan& plan, const Frame& frame);
    void paint_meshes(const DrawList& list, const Plan& plan, const Frame& frame);
    void paint_translucent(const DrawList& list, const Plan& plan, const Frame& frame);
    void paint_wires(const DrawList& list, const Plan& plan);
    void paint_ghosts(const Plan& plan);

    Device& device_;
    Buffer frame_block_;
    SharedCache<Environment, Texture> environments_;
    ShadowMap shadow_map_;
    SolidPass solids_;
    SpritePass sprites_;
    MarkPass marks_;
    EdgePass edges_;
    LabelPass labels_;
};

}  // namespace sinew::gl
