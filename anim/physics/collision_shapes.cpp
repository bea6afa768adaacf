#include "anim/physics/collision_shapes.h"

#include <limits>

#include "sinew/description.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float density = 800.0f;  ///< Of a body within the cylinders that bound its parts, in kilograms a cubic metre.
constexpr float min_mass_share = 0.015f;  ///< Much lighter parts would be flung about by their neighbours.
constexpr glm::vec3 along_the_bone{0.5f, 1.0f, 1.0f};
constexpr std::size_t min_points = 8;

/// Towards the faces, edges and corners of a cube.
std::array<glm::vec3, 26> directions() {
    std::array<glm::vec3, 26> all{};
    for (int index = 0; index < 26; ++index) {
        const int cell = index < 13 ? index : index + 1;
        all[index] = glm::normalize(glm::vec3(glm::ivec3(cell % 3, cell / 3 % 3, cell / 9) - 1));
    }
    return all;
}

/// By joint, in model space: the vertices on which it weighs most.
std::vector<std::vector<glm::vec3>> skin_points(const Model& model, std::span<const Affine> rest) {
    std::vector<Affine> palette;
    palette.reserve(model.skin.size());
    for (const SkinSlot& slot : model.skin) palette.push_back(rest[slot.joint] * slot.joint_from_bind);
    std::vector<std::vector<glm::vec3>> points(rest.size());
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            glm::vec3 position(0.0f);
            for (int index = 0; index < 4 && vertex.weights[index] > 0.0f; ++index) {
                position += vertex.weights[index] * transform_point(palette[vertex.slots[index]], vertex.position);
            }
            points[model.skin[vertex.slots[0]].joint].push_back(position);
        }
    }
    return points;
}

std::vector<glm::vec3> points_round_bone(const RigidPart& part, const glm::vec3& origin, float radius) {
    std::vector<glm::vec3> points;
    for (const glm::vec3& way : directions()) {
        points.push_back(origin + way * radius);
        points.push_back(origin + way * radius + part.bone);
    }
    return points;
}

/// Gives the part's volume as its mass.
void fit(RigidPart& part, std::span<const glm::vec3> points, float min_width) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    const glm::quat axes = part.limit.axes;
    for (const glm::vec3& point : points) {
        low = glm::min(low, glm::conjugate(axes) * point);
        high = glm::max(high, glm::conjugate(axes) * point);
    }
    const glm::vec3 size = glm::max(high - low, min_width);
    part.centre = axes * (0.5f * (low + high));
    part.mass = 0.25f * pi * size.x * size.y * size.z;
    part.inertia = glm::dot(size, size) / 12.0f;

    const int longest = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    part.core_radius = 0.42f * std::min({size.x, size.y, size.z});
    glm::vec3 half(0.0f);
    half[longest] = 0.42f * size[longest] - part.core_radius;
    part.core_from = part.centre - axes * half;
    part.core_to = part.centre + axes * half;
}

/// Keeps the outermost of `points`, which are in model space, in the space of `joint`.
void add_skin(RigidPart& part, int joint, const Affine& rest, std::span<const glm::vec3> points) {
    const Affine joint_from_model = inverse(rest);
    if (points.empty() || !std::isfinite(determinant(joint_from_model))) return;
    for (const glm::vec3& way : directions()) {
        // Squashed along the bone, the directions find points all round a long limb and not only at its ends.
        const glm::vec3 outwards = part.limit.axes * (way * along_the_bone);
        const auto outermost =
            std::ranges::max_element(points, {}, [&](const glm::vec3& each) { return glm::dot(each, outwards); });
        part.skin.push_back({joint, transform_point(joint_from_model, *outermost)});
    }
}

}  // namespace

void add_collision_shapes(Anatomy& anatomy, const Description& character, std::span<const Affine> rest) {
    std::vector<std::vector<glm::vec3>> by_joint = skin_points(*character.model, rest);
    // A head does not prop itself up on its ponytail.
    const SpringsSpec springs = character.post.springs.value_or(SpringsSpec{});
    for (const ChainSpec& chain : springs.chains) {
        for (const std::string& name : chain.joints) by_joint[character.skeleton.find_joint(name)].clear();
    }
    float volume = 0.0f;
    for (int index = 0; index < std::ssize(anatomy.parts); ++index) {
        RigidPart& part = anatomy.parts[index];
        const glm::vec3 origin = rest[part.joint].translation();
        std::vector<glm::vec3> points;
        for (int joint = 0; joint < std::ssize(by_joint); ++joint) {
            if (anatomy.owners[joint] != index) continue;
            points.insert(points.end(), by_joint[joint].begin(), by_joint[joint].end());
            add_skin(part, joint, rest[joint], by_joint[joint]);
        }
        if (points.size() < min_points) {
            const bool is_trunk = index <= anatomy.chest && character.model->meshes.empty();
            points = points_round_bone(part, origin, (is_trunk ? 0.06f : 0.025f) * anatomy.size);
            add_skin(part, part.joint, rest[part.joint], points);
        }
        for (glm::vec3& point : points) point -= origin;
        fit(part, points, 0.02f * anatomy.size);
        volume += part.mass;
    }

    float shares = 0.0f;
    for (RigidPart& part : anatomy.parts) shares += part.mass = std::max(part.mass / volume, min_mass_share);
    anatomy.mass = character.post.ragdoll.mass.value_or(density * volume);
    for (RigidPart& part : anatomy.parts) {
        part.mass *= anatomy.mass / shares;
        part.inertia *= part.mass;
    }
    for (const RigidPart& part : anatomy.parts) {
        const glm::vec3 centre = rest[part.joint].translation() + part.centre;
        for (int above = static_cast<int>(&part - anatomy.parts.data()); above >= 0;
             above = anatomy.parts[above].parent) {
            RigidPart& bearer = anatomy.parts[above];
            bearer.leverage += part.mass * glm::distance(centre, rest[bearer.joint].translation());
        }
    }
}

Hull hull_of(const RigidPart& part, std::span<const Affine> part_from_joint) noexcept {
    Hull hull;
    if (part.skin.empty()) return hull;
    const auto place = [&](const SkinPoint& point) {
        return transform_point(part_from_joint[point.joint], point.position);
    };
    for (const glm::vec3& way : directions()) {
        const glm::vec3 outwards = part.limit.axes * (way * along_the_bone);
        const glm::vec3 point = place(*std::ranges::max_element(
            part.skin, {}, [&](const SkinPoint& each) { return glm::dot(place(each), outwards); }));
        const auto is_near = [&](const glm::vec3& other) {
            return glm::distance(point, other) < 0.2f * part.core_radius;
        };
        if (std::none_of(hull.points.begin(), hull.points.begin() + hull.count, is_near))
            hull.points[hull.count++] = point;
    }
    return hull;
}

}  // namespace sinew
