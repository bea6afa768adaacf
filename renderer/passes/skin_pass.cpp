#include "renderer/passes/skin_pass.h"

#include <algorithm>

#include <fmt/core.h>

#include "sinew/error.h"
#include "sinew/maths.h"

namespace sinew::gl {
namespace {

constexpr int matrix_texels = 3;

std::size_t slot_count(const Model& model) {
    return std::max<std::size_t>(model.skin.size(), 1);
}

bool mirrors(const Affine& matrix) {
    return determinant(matrix) < 0.0f;
}

float value_at(std::span<const float> values, int index) {
    return static_cast<std::size_t>(index) < values.size() ? values[index] : 0.0f;
}

void append_palette(std::vector<glm::vec4>& texels, const Figure& figure) {
    std::vector<Affine> palette = figure.palette;
    palette.resize(slot_count(*figure.model));
    const auto split =
        uses_dual_quaternions(figure) ? split_rigid(*figure.model, palette) : std::vector<RigidAndStretch>();
    for (std::size_t slot = 0; slot < palette.size(); ++slot) {
        texels.insert(texels.end(), palette[slot].rows.begin(), palette[slot].rows.end());
        if (split.empty()) continue;
        texels.insert(texels.end(), {split[slot].real, split[slot].dual});
        texels.insert(texels.end(), split[slot].stretch.rows.begin(), split[slot].stretch.rows.end());
    }
}

float heat_of(const Figure& figure, int joint) {
    if (!figure.heat.empty()) return value_at(figure.heat, joint);
    return joint == figure.highlighted_joint ? 1.0f : 0.0f;
}

/// Binds the maps that `look` shows, and gives their features.
unsigned bind_maps(GpuModel& model, const GpuMesh& mesh, const Look& look) {
    const Material& material = model.material(mesh.material);
    unsigned features = 0;
    const auto use = [&](int index, bool is_colour, Unit unit, Feature feature) {
        // Loading a texture binds it to the picture unit, so the colour comes last.
        const GLuint texture = model.texture(index, is_colour);
        if (texture == 0) return;
        bind(unit, texture);
        features |= feature;
    };
    const bool shows_material = !look.has(heat | wires | depth_only | ghost | outline);
    if (shows_material && look.wash < 1.0f) {
        if (mesh.has_tangents) use(material.normal_map.texture, false, normal_unit, normal_mapped);
        use(material.surface_map.texture, false, surface_unit, surface_mapped);
        use(material.occlusion_map.texture, false, occlusion_unit, occlusion_mapped);
        use(material.emission_map.texture, true, emission_unit, emission_mapped);
        if (material.toon) use(material.toon->shade_map.texture, true, shade_unit, shade_mapped);
    }
    if (shows_material && look.is_painted()) features |= material.toon ? toon : material.is_unlit ? unlit : 0U;
    const bool cuts = material.alpha_cutoff > 0.0f || (material.is_translucent && look.is_painted());
    if (cuts && !look.has(heat | wires | translucent) && look.surface != SurfaceView::opacity) features |= alpha_cut;
    if (shows_material || look.has(outline) || (features & alpha_cut) != 0)
        use(material.texture, true, picture_unit, textured);
    return features;
}

}  // namespace

GpuModel& SkinPass::copy_of(const std::shared_ptr<const Model>& model) {
    return models.get(model, [&] { return GpuModel(device_, *model); });
}

Bounds SkinPass::bounds(const Figure& figure) {
    return transform_bounds(figure.world_from_model, copy_of(figure.model).bounds.posed(figure.palette));
}

Bounds SkinPass::bounds(const CrowdBatch& batch) {
    const std::size_t slots = slot_count(*batch.model);
    const SkinBounds& skin = copy_of(batch.model).bounds;
    std::vector<Bounds> posed(batch.palettes.size() / slots);
    for (std::size_t i = 0; i < posed.size(); ++i)
        posed[i] = skin.posed(std::span(batch.palettes).subspan(i * slots, slots));
    Bounds all;
    for (const CrowdMember& member : batch.members) {
        if (static_cast<std::size_t>(member.palette) >= posed.size()) continue;
        all.add(transform_bounds(member.world_from_model, posed[member.palette]));
    }
    return all;
}

bool SkinPass::upload_texels(std::span<const std::byte> bytes) {
    const std::size_t texels = bytes.size() / sizeof(glm::vec4);
    if (texels > static_cast<std::size_t>(device_.palette_texels)) {
        if (!std::exchange(warned_of_size_, true)) {
            device_.warnings.push_back(
                fmt::format("a character is not drawn: its pose takes {} texels, and this GPU allows {}", texels,
                            device_.palette_texels));
        }
        return false;
    }
    upload(GL_TEXTURE_BUFFER, pose_buffer_, bytes);
    bind(pose_unit, pose_texture_, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, pose_buffer_);
    return true;
}

std::optional<SkinPass::Pose> SkinPass::upload_pose(const GpuModel& model, const Figure& figure, bool with_heat) {
    Pose pose{.features = uses_dual_quaternions(figure) ? dual_quaternions : 0U,
              .mirrored = mirrors(figure.world_from_model) || std::ranges::any_of(figure.palette, mirrors),
              .channels = figure.channels};
    pose.min_dual_share = figure.skinning == Skinning::dual_quaternion ? 1.0f : 0.0f;
    texels_.clear();
    append_palette(texels_, figure);
    pose.first_channel = static_cast<int>(texels_.size());
    for (int channel = 0; channel < model.channel_count; ++channel)
        texels_.emplace_back(value_at(figure.channels, channel));
    pose.first_heat = static_cast<int>(texels_.size());
    if (with_heat) {
        for (const SkinSlot& slot : model.model.skin) texels_.emplace_back(heat_of(figure, slot.joint));
    }
    if (!upload_texels(std::as_bytes(std::span(texels_)))) return std::nullopt;
    upload(GL_ARRAY_BUFFER, instances_, std::array{CrowdMember{figure.world_from_model, figure.tint}});
    return pose;
}

Program SkinPass::use_program(const GpuMesh& mesh, const Pose& pose, std::string_view fragment, unsigned features) {
    if (std::ranges::any_of(mesh.morph_channels,
                            [&](int channel) { return value_at(pose.channels, channel) != 0.0f; })) {
        features |= morphs;
        bind(morph_unit, mesh.morph_offsets);
    }
    const Program program = device_.shaders.use("skin.vert", fragment, features | pose.features);
    program.set("palette_texels", pose.palette_texels);
    program.set("first_channel", pose.first_channel);
    program.set("first_heat", pose.first_heat);
    program.set("min_dual_share", pose.min_dual_share);
    mesh.bind(pose.posed ? pose.posed->members : instances_);
    glVertexAttrib1f(GpuMesh::dual_share_attribute, 0.0f);  // For a mesh that has no array of them.
    return program;
}

void SkinPass::draw_mesh(GpuModel& model, const GpuMesh& mesh, const Pose& pose, Look look, Cull cull,
                         std::size_t command) {
    if (mesh.index_count == 0) return;
    look.features |= bind_maps(model, mesh, look);
    look.apply(use_program(mesh, pose, "surface.frag", look.features), model.material(mesh.material), cull);
    if (!pose.posed) return device_.draw_triangles(mesh.index_count, pose.copies);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, reinterpret_cast<const void*>(command * sizeof(DrawCommand)));
    ++device_.counts.draws;
}

void SkinPass::draw_meshes(GpuModel& model, int detail, const Pose& pose, const Look& look) {
    const std::vector<GpuMesh>& meshes = model.level(detail).meshes;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const Material& material = model.material(meshes[i].material);
        if (look.has(translucent) && !material.is_translucent) continue;
        // A sheet casts a shadow from either side.
        const bool is_one_sided = !material.is_double_sided && !look.has(depth_only);
        const bool is_solid = detail < first_proxy_level && model.solid[i];
        const bool hides_backs =
            is_one_sided || (is_solid && material.alpha_cutoff == 0.0f && !material.is_translucent);
        const std::size_t command = detail * model.model.meshes.size() + i;
        draw_mesh(model, meshes[i], pose, look, hides_backs && !pose.mirrored ? Cull::back : Cull::none, command);
        if (material.toon && material.toon->outline_width > 0.0f && look.is_painted() && !material.is_translucent &&
            !pose.mirrored)
            draw_mesh(model, meshes[i], pose, {outline | unshadowed}, Cull::front, command);
    }
}

void SkinPass::draw_translucent(const Figure& figure, const Look& look, const Camera& camera) {
    if (std::ranges::none_of(figure.model->materials, &Material::is_translucent) || !look.is_painted()) return;
    GpuModel& model = copy_of(figure.model);
    const std::optional<Pose> pose = upload_pose(model, figure, false);
    if (!pose) return;

    const glm::vec3 away = camera.target - camera.eye;
    std::vector<glm::vec4> depth_rows(slot_count(*figure.model));
    for (std::size_t slot = 0; slot < depth_rows.size(); ++slot) {
        const Affine placed =
            figure.world_from_model * (slot < figure.palette.size() ? figure.palette[slot] : Affine{});
        depth_rows[slot] = away.x * placed.rows[0] + away.y * placed.rows[1] + away.z * placed.rows[2];
    }
    std::vector<std::pair<std::pair<int, float>, const GpuMesh*>> meshes;
    for (const GpuMesh& mesh : model.level(figure.detail).meshes) {
        if (mesh.triangles.empty()) continue;
        float depth = 0.0f;
        for (const GpuMesh::Triangle& triangle : mesh.triangles)
            depth += glm::dot(depth_rows[triangle.slot], glm::vec4(triangle.centre, 1.0f));
        meshes.push_back({{model.material(mesh.material).draw_order, -depth / mesh.triangles.size()}, &mesh});
    }
    std::sort(meshes.begin(), meshes.end());
    for (const auto& [order, mesh] : meshes) {
        mesh->sort_triangles(depth_rows);
        const bool hides_backs = !model.material(mesh->material).is_double_sided && !pose->mirrored;
        draw_mesh(model, *mesh, *pose, {look.features | translucent}, hides_backs ? Cull::back : Cull::none);
    }
}

void SkinPass::draw(const Figure& figure, const Look& look, int detail) {
    GpuModel& model = copy_of(figure.model);
    if (const std::optional<Pose> pose = upload_pose(model, figure, look.has(heat)))
        draw_meshes(model, detail, *pose, look);
}

void SkinPass::draw(const CrowdBatch& batch, const Look& look, int detail) {
    GpuModel& model = copy_of(batch.model);
    const int slots = static_cast<int>(slot_count(model.model));
    const int palettes = static_cast<int>(batch.palettes.size()) / slots;
    const int per_upload = std::max(device_.palette_texels / (matrix_texels * slots), 1);
    for (int first = 0; first < palettes; first += per_upload) {
        const int count = std::min(per_upload, palettes - first);
        const std::span<const Affine> matrices = std::span(batch.palettes).subspan(first * slots, count * slots);
        Pose pose{.palette_texels = matrix_texels * slots,
                  .mirrored = std::ranges::any_of(matrices.first(slots), mirrors)};
        members_.clear();
        for (const CrowdMember& member : batch.members) {
            if (member.palette < first || member.palette >= first + count) continue;
            members_.push_back({member.world_from_model, member.tint, member.palette - first});
            pose.mirrored = pose.mirrored || mirrors(member.world_from_model);
        }
        if (members_.empty() || !upload_texels(std::as_bytes(matrices))) continue;
        upload(GL_ARRAY_BUFFER, instances_, members_);
        pose.copies = members_.size();
        draw_meshes(model, detail, pose, look);
        if (look.is_painted()) draw_meshes(model, detail, pose, {look.features | translucent});
    }
}

void SkinPass::draw(const std::shared_ptr<const Model>& source, const PosedMembers& posed, const Look& look) {
    GpuModel& model = copy_of(source);
    bind(pose_unit, pose_texture_, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, posed.palettes);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, posed.commands);
    // No palette is at hand to tell whether it mirrors, so both faces are drawn if a bind matrix does.
    const Pose pose{.palette_texels = matrix_texels * static_cast<int>(source->skin.size()),
                    .mirrored = std::ranges::any_of(source->skin, mirrors, &SkinSlot::joint_from_bind),
                    .posed = &posed};
    for (int detail = 0; detail < detail_levels; ++detail) {
        draw_meshes(model, detail, pose, look);
        if (look.is_painted()) draw_meshes(model, detail, pose, {look.features | translucent});
    }
}

std::vector<SkinnedVertex> SkinPass::read_back(const Figure& figure) {
    const std::optional<Pose> pose = upload_pose(copy_of(figure.model), figure, false);
    if (!pose) throw MachineError("the character's pose is too large for this GPU");

    std::vector<SkinnedVertex> skinned;
    const Buffer captured;
    for (const Mesh& mesh : figure.model->meshes) {
        if (mesh.vertices.empty()) continue;
        const GpuMesh in_file_order(device_, mesh);
        use_program(in_file_order, *pose, "", 0);
        skinned.resize(skinned.size() + mesh.vertices.size());
        const std::span<SkinnedVertex> out = std::span(skinned).last(mesh.vertices.size());
        upload(GL_TRANSFORM_FEEDBACK_BUFFER, captured, out, GL_STREAM_READ);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(out.size()));
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);
        glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, static_cast<GLsizeiptr>(out.size_bytes()), out.data());
    }
    return skinned;
}

}  // namespace sinew::gl
