#pragma once

#include "renderer/gl/frame.h"
#include "renderer/gl/plan_buffers.h"
#include "renderer/passes/skin_pass.h"
#include "renderer/triangle_budget.h"

namespace sinew::gl {

/// Culls planned crowds, chooses their levels of detail and poses them, in compute shaders.
class CrowdPass {
public:
    CrowdPass(Device& device, SkinPass& skins) : device_(device), skins_(skins) {}

    void start_frame(bool has_crowds) noexcept;
    /// Call these around a picture's drawing.
    void pose(std::span<const PlannedCrowd> crowds, const Frame& frame);
    void finish();

    /// Whatever was posed last.
    void draw(const Look& look);

    /// Reads the counts of the last frame that was measured, if the GPU has finished it. Gives whether it had.
    bool take_counts();
    /// Does that, and moves the triangle budget by them.
    void adapt();
    [[nodiscard]] RenderCounts with_counts(RenderCounts counts) const noexcept;

    [[nodiscard]] std::vector<Affine> read_back(const std::shared_ptr<const GpuRig>& rig,
                                                std::span<const GpuPlan> plans);

    SharedCache<GpuRig, Buffer> rigs;
    SharedCache<PlanUpload, PlanBuffers> uploads;

private:
    /// As many members as one buffer of palettes can hold.
    struct Chunk : PosedMembers {
        std::shared_ptr<const Model> model;
        std::size_t size = 0;
        std::size_t slots = 0;
        Buffer plans;
        Buffer chosen;
        Buffer levels;  ///< Each member's in the last frame.
    };

    void fit(Chunk& chunk, std::size_t size, std::size_t slots);
    void choose(Chunk& chunk, const PlannedCrowd& crowd, std::size_t first_member, const Frame& frame);
    void write_palettes(const Chunk& chunk, const std::shared_ptr<const GpuRig>& rig);

    Device& device_;
    SkinPass& skins_;
    std::vector<Chunk> chunks_;
    TriangleBudget budget_;

    Buffer left_out_;
    Buffer totals_;  ///< Members and triangles.
    Buffer measured_totals_;
    Object<Kind::query> timer_;
    enum class Timing { idle, running, awaited } timing_ = Timing::idle;
    RenderCounts measured_;
};

}  // namespace sinew::gl
