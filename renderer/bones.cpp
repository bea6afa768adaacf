#include "renderer/bones.h"

#include <algorithm>
#include <cmath>

#include "renderer/skinning.h"
#include "sinew/maths.h"
#include "sinew/skeleton.h"

namespace sinew {
namespace {

constexpr glm::vec3 middle_colour{0.80f, 0.76f, 0.66f};
constexpr glm::vec3 left_colour{0.06f, 0.30f, 0.78f};
constexpr glm::vec3 right_colour{0.85f, 0.24f, 0.05f};
constexpr glm::vec3 joint_colour{0.035f, 0.045f, 0.07f};
constexpr glm::vec3 chosen_colour{1.0f, 0.72f, 0.02f};

/// Sizes and colours come from the rest pose, so that they hold still while the figure moves.
class BoneStyle {
public:
    explicit BoneStyle(const Skeleton& skeleton)
        : skeleton_(skeleton), rest_(to_model_space(skeleton, skeleton.rest)), beads_(rest_.size(), 0.0f) {
        Bounds bounds;
        for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
            if (!skeleton.hidden[joint]) bounds.add(rest_[joint].translation());
        }
        middle_ = bounds.centre().x;
        size_ =
            bounds.empty() ? 0.0f : 2.0f * std::max({bounds.half_size().x, bounds.half_size().y, bounds.half_size().z});
        if (!(size_ > 0.0f)) size_ = 1.0f;
        for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
            const int from = parent(joint);
            if (from == no_joint || skeleton.hidden[joint]) continue;
            beads_[joint] = std::max(beads_[joint], 0.45f * width(joint));
            beads_[from] = std::max(beads_[from], 0.6f * width(joint));
        }
    }

    /// The nearest one that users see.
    [[nodiscard]] int parent(int joint) const {
        do joint = skeleton_.parents[joint];
        while (joint != no_joint && skeleton_.hidden[joint]);
        return joint;
    }

    /// Of the bone that ends at `joint`. One that only ties the body or a helper to the origin is a thread.
    [[nodiscard]] float width(int joint) const {
        const glm::vec3 start = rest_[parent(joint)].translation();
        const float length = glm::distance(start, rest_[joint].translation());
        if (glm::length(start) < 0.01f * size_ && stands_on_origin(parent(joint))) return 0.003f * size_;
        return std::clamp(0.38f * length, 0.006f * size_, 0.046f * size_);
    }

    [[nodiscard]] float bead(int joint) const { return std::max(beads_[joint], 0.007f * size_); }

    [[nodiscard]] glm::vec3 colour(int joint) const {
        const float left = rest_[joint].translation().x - middle_;
        if (std::abs(left) < 0.02f * size_) return middle_colour;
        return left > 0.0f ? left_colour : right_colour;
    }

private:
    /// False for hips that rest at the origin with the legs below them.
    [[nodiscard]] bool stands_on_origin(int joint) const {
        const float floor = rest_[joint].translation().y - 0.2f * size_;
        return std::ranges::none_of(rest_, [&](const Affine& other) { return other.translation().y < floor; });
    }

    const Skeleton& skeleton_;
    std::vector<Affine> rest_;
    std::vector<float> beads_;
    float size_ = 1.0f;
    float middle_ = 0.0f;
};

/// It turns with its joint, about its own length too.
Affine place_bone(const Affine& joint, const glm::vec3& end, float width) {
    const glm::quat rotation = decompose(joint).rotation;
    const glm::vec3 along = end - joint.translation();
    return to_affine(Transform{joint.translation(),
                               rotation * rotation_between(up_axis, glm::inverse(rotation) * along),
                               {width, glm::length(along), width}});
}

std::uint8_t to_srgb_byte(float linear) {
    return static_cast<std::uint8_t>(std::lround(255.0f * std::pow(linear, 1.0f / 2.2f)));
}

}  // namespace

void append_bones(std::vector<Solid>& solids, const Figure& figure) {
    if (figure.skeleton == nullptr || std::ssize(figure.model_pose) < figure.skeleton->joint_count()) return;
    const BoneStyle style(*figure.skeleton);
    const auto add = [&](Primitive primitive, int joint, const Affine& model_from_solid, const glm::vec3& colour) {
        const glm::vec3 shown = joint == figure.highlighted_joint ? chosen_colour : colour * figure.tint;
        solids.push_back({figure.world_from_model * model_from_solid,
                          glm::vec4(figure.opacity < 1.0f ? figure.tint : shown, figure.opacity), primitive, false,
                          joint});
    };
    for (int joint = 0; joint < figure.skeleton->joint_count(); ++joint) {
        if (figure.skeleton->hidden[joint]) continue;
        const glm::vec3 place = figure.model_pose[joint].translation();
        const float bead = style.bead(joint) * (joint == figure.highlighted_joint ? 1.5f : 1.0f);
        add(Primitive::bead, joint, to_affine(Transform{place, no_rotation, glm::vec3(bead)}), joint_colour);

        const int parent = style.parent(joint);
        if (parent == no_joint || glm::distance(place, figure.model_pose[parent].translation()) < 0.1f * bead) continue;
        add(Primitive::bone, parent, place_bone(figure.model_pose[parent], place, style.width(joint)),
            style.colour(joint));
    }
}

Model make_bone_model(const Skeleton& skeleton) {
    const Figure at_rest{.skeleton = &skeleton, .model_pose = to_model_space(skeleton, skeleton.rest)};
    std::vector<Solid> solids;
    append_bones(solids, at_rest);

    Model model{.meshes = {Mesh{.name = "bones"}}, .materials = {Material{.colour = glm::vec4(1.0f)}}};
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const Affine joint_from_bind = inverse(at_rest.model_pose[joint]);
        model.skin.push_back({joint, std::isfinite(determinant(joint_from_bind)) ? joint_from_bind : Affine{}});
    }
    Mesh& mesh = model.meshes[0];
    for (const Solid& solid : solids) {
        const glm::mat3 turn_normals = glm::transpose(glm::inverse(glm::mat3(to_mat4(solid.world_from_solid))));
        const Mesh& part = mesh_of(solid.primitive);
        for (const std::uint32_t index : part.indices) mesh.indices.push_back(index + mesh.vertices.size());
        for (const Vertex& vertex : part.vertices) {
            mesh.vertices.push_back({.position = transform_point(solid.world_from_solid, vertex.position),
                                     .normal = glm::normalize(turn_normals * vertex.normal),
                                     .colour = {to_srgb_byte(solid.colour.r), to_srgb_byte(solid.colour.g),
                                                to_srgb_byte(solid.colour.b), 255},
                                     .slots = {static_cast<std::uint16_t>(solid.joint)}});
        }
    }
    return model;
}

Bounds measure(const Figure& figure) {
    Bounds bounds;
    for (const SkinnedVertex& vertex : skin_vertices(figure)) bounds.add(vertex.position);
    if (!bounds.empty()) return bounds;
    std::vector<Solid> solids;
    append_bones(solids, figure);
    for (const Solid& solid : solids) bounds.add(bounds_of(solid));
    return bounds;
}

}  // namespace sinew
