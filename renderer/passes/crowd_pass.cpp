#include "renderer/passes/crowd_pass.h"

#include <algorithm>
#include <numeric>

#include <glm/packing.hpp>

namespace sinew {

std::array<std::uint32_t, 2> PlannedCrowd::look(const glm::vec3& tint, glm::vec2 build) {
    return {glm::packUnorm4x8(glm::vec4(tint, 1.0f)), glm::packHalf2x16(build)};
}

namespace gl {
namespace {

// As in shaders/crowd.comp, around the two that it shares with `GpuRig`. A GPU may have only eight.
enum CrowdBinding : GLuint { left_out_binding = 3, members_binding, commands_binding, levels_binding, totals_binding };
constexpr std::size_t choosing_group = 64;

constexpr std::size_t max_groups = 65535;  // Along one axis, on any GPU.
constexpr std::size_t members_in_a_row = 256;

void bind_storage(GLuint binding, GLuint buffer) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

void clear(GLuint buffer, std::size_t bytes) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    glClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, 0, static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER,
                         GL_UNSIGNED_INT, nullptr);
}

/// The GPU does this, into memory of its own, which the shaders read far faster than what the CPU wrote.
void copy_plans(GLuint from, std::size_t first, std::size_t count, GLuint to) {
    glBindBuffer(GL_COPY_READ_BUFFER, from);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(first * sizeof(GpuPlan)), 0,
                        static_cast<GLsizeiptr>(count * sizeof(GpuPlan)));
}

std::size_t chunk_capacity(const Device& device, std::size_t slots) {
    GLint64 max_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_bytes);
    const std::size_t bytes_each = std::max(slots * sizeof(Affine), detail_levels * sizeof(CrowdMember));
    const std::size_t bytes = std::min<std::size_t>(max_bytes, device.palette_texels * sizeof(glm::vec4));
    return std::clamp<std::size_t>(bytes / bytes_each, 1, max_groups * choosing_group);
}

}  // namespace

void CrowdPass::start_frame(bool has_crowds) noexcept {
    if (has_crowds) return;
    chunks_.clear();
    measured_ = {};
}

void CrowdPass::fit(Chunk& chunk, std::size_t size, std::size_t slots) {
    if (chunk.size == size && chunk.slots == slots) return;
    chunk.size = size;
    chunk.slots = slots;
    allocate(GL_SHADER_STORAGE_BUFFER, chunk.plans, chunk.size * sizeof(GpuPlan));
    allocate(GL_SHADER_STORAGE_BUFFER, chunk.palettes, chunk.size * slots * sizeof(Affine));
    allocate(GL_SHADER_STORAGE_BUFFER, chunk.members, chunk.size * detail_levels * sizeof(CrowdMember));
    allocate(GL_SHADER_STORAGE_BUFFER, chunk.chosen, (1 + chunk.size) * sizeof(GLuint));
    upload(GL_SHADER_STORAGE_BUFFER, chunk.levels, std::vector<GLint>(chunk.size, -1), GL_DYNAMIC_COPY);
}

void CrowdPass::choose(Chunk& chunk, const PlannedCrowd& crowd, std::size_t first_member, const Frame& frame) {
    GpuModel& model = skins_.copy_of(crowd.model);
    const std::size_t mesh_count = crowd.model->meshes.size();
    std::vector<DrawCommand> commands(detail_levels * mesh_count);
    std::array<glm::vec4, detail_levels> levels;
    std::array<glm::vec4, detail_levels> tints;
    for (int detail = 0; detail < detail_levels; ++detail) {
        const GpuLevel& level = model.level(detail);
        for (std::size_t mesh = 0; mesh < level.meshes.size(); ++mesh) {
            commands[detail * mesh_count + mesh] = {.indices = static_cast<GLuint>(level.meshes[mesh].index_count),
                                                    .first_member = static_cast<GLuint>(detail * chunk.size)};
        }
        const bool saves = level.triangles > 0 && level.triangles < model.level(0).triangles;
        levels[detail] = {saves ? level.error : 1e30f, level.triangles, level.meshes.size(), 0.0f};
        tints[detail] = {level_tints[detail], 1.0f};
    }
    upload(GL_SHADER_STORAGE_BUFFER, chunk.commands, commands, GL_DYNAMIC_COPY);
    clear(chunk.chosen, sizeof(GLuint));

    // A member's bounds go into the planes, so that the shader has only its place to test.
    std::array<glm::vec4, 6> planes = Frustum(frame.clip_from_world).planes();
    for (glm::vec4& plane : planes) {
        plane.w += glm::dot(glm::vec3(plane), crowd.each.centre()) +
                   glm::dot(glm::abs(glm::vec3(plane)), crowd.each.half_size());
        if (!crowd.culls) plane = glm::vec4(0.0f);
    }
    const float pixels = crowd.size * frame.size().y / (2.0f * std::tan(0.5f * frame.camera.field_of_view));
    const double allowed_error = crowd.detail > 0.0f ? budget_.allowed_pixels() / (crowd.detail * pixels) : -1.0;

    const Program program = device_.shaders.use_compute("crowd.comp");
    program.set("planes", planes);
    program.set("levels", levels);
    program.set("tints", tints);
    program.set("eye", glm::vec4(frame.camera.eye, allowed_error));
    program.set("plan_count", static_cast<int>(chunk.size));
    program.set("first_member", static_cast<int>(first_member));
    program.set("left_out_count", static_cast<int>(crowd.left_out.size()));
    program.set("mesh_count", static_cast<int>(mesh_count));
    program.set("shows_levels", static_cast<int>(crowd.shows_levels));
    bind_storage(GpuRig::plans_binding, chunk.plans);
    bind_storage(GpuRig::chosen_binding, chunk.chosen);
    bind_storage(left_out_binding, left_out_);
    bind_storage(members_binding, chunk.members);
    bind_storage(commands_binding, chunk.commands);
    bind_storage(levels_binding, chunk.levels);
    bind_storage(totals_binding, totals_);
    glDispatchCompute((chunk.size + choosing_group - 1) / choosing_group, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void CrowdPass::write_palettes(const Chunk& chunk, const std::shared_ptr<const GpuRig>& rig) {
    bind_storage(GpuRig::rig_binding, rigs.get(rig, [&] {
        Buffer buffer;
        upload(GL_SHADER_STORAGE_BUFFER, buffer, rig->buffer(), GL_STATIC_DRAW);
        return buffer;
    }));
    bind_storage(GpuRig::plans_binding, chunk.plans);
    bind_storage(GpuRig::chosen_binding, chunk.chosen);
    bind_storage(GpuRig::palettes_binding, chunk.palettes);
    device_.shaders.use_compute_source(rig->shader());
    glDispatchCompute(std::min(chunk.size, members_in_a_row), (chunk.size + members_in_a_row - 1) / members_in_a_row,
                      1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

void CrowdPass::pose(std::span<const PlannedCrowd> crowds, const Frame& frame) {
    std::size_t used = 0;
    if (!crowds.empty() && device_.computes) {
        if (timing_ == Timing::idle) {
            glBeginQuery(GL_TIME_ELAPSED, timer_);
            timing_ = Timing::running;
        }
        upload(GL_SHADER_STORAGE_BUFFER, totals_, std::array<GLuint, 2>{}, GL_DYNAMIC_COPY);
        for (const PlannedCrowd& crowd : crowds) {
            const std::size_t slots = crowd.model->skin.size();
            const std::size_t capacity = chunk_capacity(device_, slots);
            if (!crowd.plans->has_plans()) continue;
            const GLuint plans = uploads.get(crowd.plans, [&] { return PlanBuffers(crowd.plans); }).latest();
            upload(GL_SHADER_STORAGE_BUFFER, left_out_, crowd.left_out.empty() ? std::vector{0} : crowd.left_out);
            for (std::size_t first = 0; first < crowd.plans->size(); first += capacity) {
                Chunk& chunk = used < chunks_.size() ? chunks_[used] : chunks_.emplace_back();
                ++used;
                chunk.model = crowd.model;
                fit(chunk, std::min(capacity, crowd.plans->size() - first), slots);
                copy_plans(plans, first, chunk.size, chunk.plans);
                choose(chunk, crowd, first, frame);
                write_palettes(chunk, crowd.rig);
            }
        }
    }
    chunks_.resize(used);
}

void CrowdPass::draw(const Look& look) {
    for (const Chunk& chunk : chunks_) skins_.draw(chunk.model, chunk, look);
}

void CrowdPass::finish() {
    if (timing_ != Timing::running) return;
    // Later frames write the other buffer, so reading this one waits for none of them.
    std::swap(totals_, measured_totals_);
    glEndQuery(GL_TIME_ELAPSED);
    timing_ = Timing::awaited;
}

bool CrowdPass::take_counts() {
    GLuint is_ready = 0;
    if (timing_ == Timing::awaited) glGetQueryObjectuiv(timer_, GL_QUERY_RESULT_AVAILABLE, &is_ready);
    if (is_ready == 0) return false;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(timer_, GL_QUERY_RESULT, &nanoseconds);
    std::array<GLuint, 2> totals{};
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, measured_totals_);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof totals, totals.data());
    measured_ = {.triangles = static_cast<long>(totals[1]),
                 .members_posed = static_cast<int>(totals[0]),
                 .gpu_seconds = 1e-9 * static_cast<double>(nanoseconds)};
    timing_ = Timing::idle;
    return true;
}

void CrowdPass::adapt() {
    if (take_counts()) budget_.follow(measured_.gpu_seconds);
}

RenderCounts CrowdPass::with_counts(RenderCounts counts) const noexcept {
    counts.triangles += measured_.triangles;
    counts.members_posed = measured_.members_posed;
    counts.gpu_seconds = measured_.gpu_seconds;
    return counts;
}

std::vector<Affine> CrowdPass::read_back(const std::shared_ptr<const GpuRig>& rig, std::span<const GpuPlan> plans) {
    Chunk chunk;
    fit(chunk, plans.size(), rig->character().model().skin.size());
    upload(GL_SHADER_STORAGE_BUFFER, chunk.plans, plans);
    std::vector<GLuint> chosen(1 + plans.size(), plans.size());
    std::iota(chosen.begin() + 1, chosen.end(), 0);
    upload(GL_SHADER_STORAGE_BUFFER, chunk.chosen, chosen);
    write_palettes(chunk, rig);
    std::vector<Affine> palettes(plans.size() * chunk.slots);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, chunk.palettes);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(std::span(palettes).size_bytes()),
                       palettes.data());
    return palettes;
}

}  // namespace gl
}  // namespace sinew
