#include <algorithm>
#include <cfloat>

#include <fmt/core.h>

#include "app/viewer/editing/hand_pose.h"
#include "app/viewer/gizmo.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/skin_view.h"
#include "app/viewer/picking.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/appearance.h"
#include "project/queries.h"
#include "renderer/skinning.h"
#include "sinew/maths.h"
#include "sinew/skinning.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

using namespace ui;

using SlotWeights = std::vector<std::pair<std::uint16_t, float>>;

SlotWeights weights_of(const Vertex& vertex) {
    SlotWeights weights;
    for (int i = 0; i < 4 && vertex.weights[i] > 0.0f; ++i) weights.emplace_back(vertex.slots[i], vertex.weights[i]);
    return weights;
}

std::string three_numbers(const glm::vec3& numbers, int decimals, const char* unit) {
    // Rounding first, and adding zero, keeps "-0.0" out.
    const float scale = std::pow(10.0f, static_cast<float>(decimals));
    const glm::vec3 shown = glm::round(numbers * scale) / scale + 0.0f;
    return fmt::format("{1:.{0}f}, {2:.{0}f}, {3:.{0}f}{4}", decimals, shown.x, shown.y, shown.z, unit);
}

class PosePanel : public Panel {
    void draw(Workbench& bench) override {
        if (std::exchange(model_, bench.description().model) != bench.description().model) vertex_.reset();
        const std::array<std::string, 3> bases{"Playing", "Rest pose", "Bind pose"};
        if (int base = static_cast<int>(pose_.base); chip_row(bases, base))
            pose_.base = static_cast<HandPose::Base>(base);
        toggle("Axes", shows_axes_, "Every joint's own axes");
        same_line_if_room(px(250));
        toggle("Linear beside dual quaternion", compares_, "The same pose under both kinds of skinning");
        skin_view_.draw(bench);
        heading("Joint");
        draw_joint(bench);
        heading("Vertex");
        draw_vertex(bench);
    }

    void draw_joint(Workbench& bench) {
        const Skeleton& skeleton = bench.description().skeleton;
        int& joint = bench.look.joint;
        std::string name = joint < 0 ? "" : skeleton.names[joint];
        ImGui::SetNextItemWidth(room().width() - px(128));
        if (name_choice("Joint", name, skeleton.names, "Click a dot, or choose…")) joint = skeleton.find_joint(name);
        ImGui::SameLine();
        {
            const Disabled nothing_chosen(joint < 0);
            wants_framing_ |= button("Frame", "Brings the camera to the joint. Home takes it back.");
        }
        ImGui::SameLine();
        if (const Disabled untouched(pose_.turns.empty()); button("Reset", "Takes back every turn"))
            pose_.turns.clear();
        if (joint < 0 || shown_.model_pose.size() != skeleton.parents.size()) return;

        const int parent = skeleton.parents[joint];
        const Transform local =
            decompose(parent == no_joint ? shown_.model_pose[joint]
                                         : inverse(shown_.model_pose[parent]) * shown_.model_pose[joint]);
        figure("Translation", three_numbers(local.translation, 3, ""), "In its parent's space");
        figure("Rotation", three_numbers(glm::degrees(glm::eulerAngles(local.rotation)), 1, "°"),
               "About X, then Y, then Z");
        figure("Scale", three_numbers(local.scale, 3, ""));
        if (!pose_.turns.contains(joint)) return;
        figure("Turned by",
               fmt::format("{:.1f}°", glm::degrees(glm::length(to_rotation_vector(pose_.turns.at(joint))))));
        name_last_item("Turned");
    }

    void draw_vertex(Workbench& bench) const {
        if (!vertex_) return paragraph("Click the skin to read a vertex's weights.");
        const Project& project = bench.project();
        const Mesh& mesh = model_->meshes[vertex_->mesh];
        const SlotWeights used = weights_of(mesh.vertices[vertex_->index]);
        const int source = project.is_pack() ? -1 : project.appearance->source_meshes[vertex_->mesh];
        SlotWeights in_file = used;
        for (const FullWeights& full : source < 0 ? std::span<const FullWeights>() : project.sources->full_weights) {
            if (full.mesh == source && full.vertex == vertex_->index) in_file = full.slots;
        }
        text(fmt::format("{} of {}", vertex_->index, source < 0 ? mesh.name : project.sources->mesh_notes[source].name),
             colour::dim);
        const float height = (static_cast<float>(in_file.size()) + 1.3f) *
                             (ImGui::GetTextLineHeight() + 2.0f * ImGui::GetStyle().CellPadding.y);
        if (!begin_table("weights",
                         {{"Joint", -1}, {"In the file", 70}, {"Used", 64, "The four that the shader takes"}}, height))
            return;
        for (const auto& [slot, weight] : in_file) {
            const Id id(int{slot});
            const int joint = model_->skin[slot].joint;
            const auto kept = std::ranges::find(used, slot, &SlotWeights::value_type::first);
            ImGui::TableNextRow();
            next_cell();
            if (list_row(bench.description().skeleton.names[joint], joint == bench.look.joint))
                bench.look.joint = joint;
            next_cell();
            text(project.is_pack() ? "" : fmt::format("{:.3f}", weight));
            next_cell();
            text(kept == used.end() ? "dropped" : fmt::format("{:.3f}", kept->second),
                 kept == used.end() ? colour::warning : colour::text);
            name_last_item(fmt::format("Weight of {} {:.3f}", bench.description().skeleton.names[joint],
                                       kept == used.end() ? 0.0f : kept->second));
        }
        ImGui::EndTable();
    }

    void decorate(const Workbench& bench, DrawList& list) override {
        shown_ = {};
        if (list.figures.front().model != model_) return;
        Figure& figure = list.figures.front();
        figure.model_pose = pose_.model_pose(bench.project(), figure.model_pose);
        fill_palette(*model_, figure.model_pose, figure.palette);
        if (pose_.base == HandPose::Base::rest) figure.channels = figure.skeleton->rest_channels;
        if (pose_.base == HandPose::Base::bind) figure.channels.clear();
        if (compares_) figure.skinning = Skinning::linear;
        shown_ = figure;
        figure.model = skin_view_.painted(model_);
        const float height = bench.actor().height();
        if (shows_axes_) add_axes(list, 0.025f * height);
        if (compares_) add_twin(list, height);
    }

    void add_axes(DrawList& list, float length) const {
        for (int joint = 0; joint < shown_.skeleton->joint_count(); ++joint) {
            const Affine frame = shown_.world_from_model * shown_.model_pose[joint];
            for (int axis = 0; axis < 3 && !shown_.skeleton->hidden[joint]; ++axis) {
                const glm::vec3 unit = glm::mat3(1.0f)[axis];
                list.lines.push_back({frame.translation(),
                                      frame.translation() + length * unit_or(transform_vector(frame, unit), unit),
                                      glm::vec4(0.05f + 0.85f * unit, 1.0f), 2.0f, true});
            }
        }
    }

    /// To the right, and nearer as the camera closes in, so that the same joint stays in view on both.
    static void add_twin(DrawList& list, float height) {
        const glm::vec3 sight = list.camera.target - list.camera.eye;
        const glm::vec3 aside = unit_or(glm::cross(sight, up_axis), left_axis) *
                                std::clamp(0.22f * glm::length(sight), 0.3f * height, 0.9f * height);
        Figure twin = list.figures.front();
        twin.skinning = Skinning::dual_quaternion;
        const glm::vec3 top = twin.world_from_model.translation() +
                              std::min(1.03f * height, list.camera.target.y + 0.26f * glm::length(sight)) * up_axis;
        twin.world_from_model = to_affine(Transform{aside}) * twin.world_from_model;
        list.figures.push_back(std::move(twin));
        list.labels.insert(list.labels.end(), {{top, "Linear blend"}, {top + aside, "Dual quaternion"}});
        list.camera.eye += 0.5f * aside - 0.35f * sight;
        list.camera.target += 0.5f * aside;
    }

    void overlay(Workbench& bench, const DrawList& list, const Rect& view) override {
        if (!shown_.model) return;
        const Camera& camera = list.camera;
        int& joint = bench.look.joint;
        const int hovered = draw_dots(view, camera);
        if (joint >= 0) {
            if (std::exchange(wants_framing_, false)) frame(bench);
            const auto change = gizmo_.update(shown_.world_from_model * shown_.model_pose[joint], false, view, camera);
            if (change && change->rotation != no_rotation) {
                glm::quat& turn = pose_.turns.try_emplace(joint, no_rotation).first->second;
                turn = glm::normalize(turn * change->rotation);
                is_click_ = false;
            }
        }
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            is_click_ = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) is_click_ = false;
        if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(is_click_, false)) {
            if (hovered >= 0) joint = hovered;
            if (hovered < 0) vertex_ = vertex_along(shown_, mouse_ray(camera, view));
        }
        if (hovered != joint && !ImGui::IsAnyItemActive()) mark_joint(shown_, hovered, view, camera, colour::text);
        if (vertex_)
            mark_point(vertex_position(*vertex_), fmt::format("vertex {}", vertex_->index), view, camera, colour::good);
    }

    /// Gives the joint whose dot the mouse is on, or -1.
    [[nodiscard]] int draw_dots(const Rect& view, const Camera& camera) const {
        int hovered = -1;
        float nearest = px(6);
        for (int joint = 0; joint < shown_.skeleton->joint_count(); ++joint) {
            const std::optional<Point> dot = on_screen(camera, view, joint_position(shown_, joint));
            if (!dot || shown_.skeleton->hidden[joint]) continue;
            canvas().AddCircleFilled(*dot, px(3.5f), colour::faded(colour::bar, 0.7f));
            canvas().AddCircleFilled(*dot, px(2.5f),
                                     joint == shown_.highlighted_joint ? colour::warning : colour::text);
            name_area("Dot " + shown_.skeleton->names[joint], Rect::around(*dot, px(40, 2)));
            if (from_mouse(*dot) < nearest) std::tie(hovered, nearest) = std::pair(joint, from_mouse(*dot));
        }
        return hovered;
    }

    [[nodiscard]] glm::vec3 vertex_position(const MeshVertex& picked) const {
        const Mesh& mesh = model_->meshes[picked.mesh];
        Mesh one{.vertices = {mesh.vertices[picked.index]}};
        if (!mesh.dual_quaternion_shares.empty() && !compares_)
            one.dual_quaternion_shares = {mesh.dual_quaternion_shares[picked.index]};
        for (const MorphTarget& morph : mesh.morphs) {
            if (morph.channel >= std::ssize(shown_.channels) || shown_.channels[morph.channel] == 0.0f) continue;
            const auto offset = std::ranges::find(morph.offsets, picked.index, &MorphOffset::vertex);
            if (offset != morph.offsets.end()) one.morphs.push_back({{}, morph.channel, {{0, offset->position}}});
        }
        Figure alone = shown_;
        alone.model = std::make_shared<const Model>(Model{{one}, {}, {}, model_->skin});
        return skin_vertices(alone).front().position;
    }

    void frame(Workbench& bench) const {
        constexpr float close_up = 3.0f;
        bench.look.orbit.zoom = close_up;
        bench.pan =
            joint_position(shown_, bench.look.joint) - bench.player.scene().camera(bench.look.orbit, 1.0f).target;
    }

    HandPose pose_;
    SkinView skin_view_;
    Gizmo gizmo_;
    std::shared_ptr<const Model> model_;
    Figure shown_;  ///< As last drawn. It has no model if it was not.
    std::optional<MeshVertex> vertex_;
    bool shows_axes_ = false;
    bool compares_ = false;
    bool wants_framing_ = false;
    bool is_click_ = false;
};

}  // namespace

std::unique_ptr<Panel> panels::pose() {
    return std::make_unique<PosePanel>();
}

}  // namespace sinew::viewer
