#include "ragdoll/flesh.h"

#include <limits>

#include "graph/character_parts.h"
#include "post/easing.h"

namespace sinew {
namespace {

constexpr float density = 800.0f;  ///< Of a body within the cylinders that bound its parts, in kilograms a cubic metre.
constexpr float least_mass_share = 0.015f;  ///< Much lighter parts would be flung about by their neighbours.
constexpr std::size_t least_points = 8;

/// Towards the faces, edges and corners of a cube.
std::vector<glm::vec3> directions() {
    std::vector<glm::vec3> all;
    for (int index = 0; index < 27; ++index) {
        const glm::ivec3 way = glm::ivec3(index % 3, index / 3 % 3, index / 9) - 1;
        if (way != glm::ivec3(0)) all.push_back(glm::normalize(glm::vec3(way)));
    }
    return all;
}

/// By part, and in its space: the vertices on which it weighs most.
std::vector<std::vector<glm::vec3>> skin_points(const Anatomy& anatomy, const Model& model,
                                                std::span<const Affine> rest) {
    std::vector<Affine> palette;
    palette.reserve(model.skin.size());
    for (const SkinSlot& slot : model.skin) palette.push_back(rest[slot.joint] * slot.joint_from_bind);
    std::vector<std::vector<glm::vec3>> points(anatomy.parts.size());
    for (const Mesh& mesh : model.meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            glm::vec3 position(0.0f);
            for (int index = 0; index < 4 && vertex.weights[index] > 0.0f; ++index) {
                position += vertex.weights[index] * transform_point(palette[vertex.slots[index]], vertex.position);
            }
            const int part = anatomy.owners[model.skin[vertex.slots[0]].joint];
            points[part].push_back(position - rest[anatomy.parts[part].joint].translation());
        }
    }
    return points;
}

std::vector<glm::vec3> points_round_bone(const BodyPart& part, float radius) {
    std::vector<glm::vec3> points;
    for (const glm::vec3& way : directions()) {
        points.push_back(way * radius);
        points.push_back(way * radius + part.bone);
    }
    return points;
}

/// Gives the part's volume as its mass.
void fit(BodyPart& part, std::span<const glm::vec3> points, float least_width) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    const glm::quat axes = part.limit.axes;
    for (const glm::vec3& point : points) {
        low = glm::min(low, glm::conjugate(axes) * point);
        high = glm::max(high, glm::conjugate(axes) * point);
    }
    const glm::vec3 size = glm::max(high - low, least_width);
    part.centre = axes * (0.5f * (low + high));
    part.mass = 0.25f * pi * size.x * size.y * size.z;
    part.inertia = glm::dot(size, size) / 12.0f;

    const int longest = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    part.core_radius = 0.42f * std::min({size.x, size.y, size.z});
    glm::vec3 half(0.0f);
    half[longest] = 0.42f * size[longest] - part.core_radius;
    part.core_from = part.centre - axes * half;
    part.core_to = part.centre + axes * half;

    // Stretched with the part, the directions find points all round a long limb and not only at its ends.
    for (const glm::vec3& way : directions()) {
        const glm::vec3 outwards = axes * (way / glm::sqrt(size));
        const glm::vec3 point =
            *std::ranges::max_element(points, {}, [&](const glm::vec3& each) { return glm::dot(each, outwards); });
        const auto is_near = [&](const glm::vec3& other) { return glm::distance(point, other) < 0.3f * least_width; };
        if (std::ranges::none_of(part.hull, is_near)) part.hull.push_back(point);
    }
}

}  // namespace

void add_flesh(Anatomy& anatomy, const CharacterParts& character, std::span<const Affine> rest) {
    std::vector<std::vector<glm::vec3>> points = skin_points(anatomy, *character.model, rest);
    float volume = 0.0f;
    for (int index = 0; index < std::ssize(anatomy.parts); ++index) {
        BodyPart& part = anatomy.parts[index];
        if (points[index].size() < least_points) {
            const bool is_trunk = index <= anatomy.chest && character.model->meshes.empty();
            points[index] = points_round_bone(part, (is_trunk ? 0.06f : 0.025f) * anatomy.size);
        }
        fit(part, points[index], 0.02f * anatomy.size);
        volume += part.mass;
    }

    float shares = 0.0f;
    for (BodyPart& part : anatomy.parts) shares += part.mass = std::max(part.mass / volume, least_mass_share);
    anatomy.mass = character.post.ragdoll.mass.value_or(density * volume);
    for (BodyPart& part : anatomy.parts) {
        part.mass *= anatomy.mass / shares;
        part.inertia *= part.mass;
    }
    for (const BodyPart& part : anatomy.parts) {
        const glm::vec3 centre = rest[part.joint].translation() + part.centre;
        for (int above = static_cast<int>(&part - anatomy.parts.data()); above >= 0;
             above = anatomy.parts[above].parent) {
            BodyPart& bearer = anatomy.parts[above];
            bearer.leverage += part.mass * glm::distance(centre, rest[bearer.joint].translation());
        }
    }
}

}  // namespace sinew
