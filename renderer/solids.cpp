#include "renderer/solids.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// Flat and convex, counter-clockwise.
void add_face(Mesh& mesh, std::initializer_list<glm::vec3> corners) {
    const glm::vec3* corner = corners.begin();
    const glm::vec3 normal = glm::normalize(glm::cross(corner[1] - corner[0], corner[2] - corner[0]));
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const glm::vec3& position : corners) mesh.vertices.push_back({.position = position, .normal = normal});
    for (std::uint32_t i = 2; i < corners.size(); ++i)
        mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
}

/// As (distance from the Y axis, height).
struct ProfilePoint {
    glm::vec2 position;
    glm::vec2 normal;
};

/// `profile` runs from the bottom to the top.
Mesh turn_on_lathe(const std::vector<ProfilePoint>& profile, std::uint32_t sides) {
    Mesh mesh;
    for (const ProfilePoint& point : profile) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2.0f * pi * side / sides;
            const auto turned = [&](glm::vec2 v) {
                return glm::vec3(v.x * std::sin(angle), v.y, v.x * std::cos(angle));
            };
            mesh.vertices.push_back({.position = turned(point.position), .normal = turned(point.normal)});
        }
    }
    for (std::uint32_t ring = 0; ring + sides < mesh.vertices.size(); ring += sides) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const std::uint32_t a = ring + side;
            const std::uint32_t b = ring + (side + 1) % sides;
            mesh.indices.insert(mesh.indices.end(), {a, b, b + sides, a, b + sides, a + sides});
        }
    }
    return mesh;
}

Mesh make_sphere(std::uint32_t rings) {
    std::vector<ProfilePoint> profile;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const glm::vec2 normal(std::sin(pi * ring / rings), -std::cos(pi * ring / rings));
        profile.push_back({0.5f * normal, normal});
    }
    return turn_on_lathe(profile, 2 * rings);
}

Mesh make_cylinder() {
    return turn_on_lathe({{{0.0f, -0.5f}, {0, -1}},
                          {{0.5f, -0.5f}, {0, -1}},
                          {{0.5f, -0.5f}, {1, 0}},
                          {{0.5f, 0.5f}, {1, 0}},
                          {{0.5f, 0.5f}, {0, 1}},
                          {{0.0f, 0.5f}, {0, 1}}},
                         32);
}

Mesh make_box() {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-0.5f, 0.5f}) {
            glm::vec3 out(0.0f), u(0.0f), v(0.0f);
            out[axis] = u[(axis + 1) % 3] = side;
            v[(axis + 2) % 3] = 0.5f;
            add_face(mesh, {out - u - v, out + u - v, out + u + v, out - u + v});
        }
    }
    return mesh;
}

Mesh make_ramp() {
    const glm::vec3 x(0.5f, 0.0f, 0.0f);
    const glm::vec3 toe(0.0f, -0.5f, -0.5f);
    const glm::vec3 heel(0.0f, -0.5f, 0.5f);
    const glm::vec3 top(0.0f, 0.5f, 0.5f);
    Mesh mesh;
    add_face(mesh, {toe + x, toe - x, top - x, top + x});
    add_face(mesh, {heel - x, heel + x, top + x, top - x});
    add_face(mesh, {toe - x, toe + x, heel + x, heel - x});
    add_face(mesh, {toe + x, top + x, heel + x});
    add_face(mesh, {toe - x, heel - x, top - x});
    return mesh;
}

/// Four flat sides, so that a twist can be seen.
Mesh make_bone() {
    const auto ring = [](int corner, float radius, float height) {
        const float angle = 0.5f * pi * (static_cast<float>(corner) + 0.5f);
        return glm::vec3(radius * std::sin(angle), height, radius * std::cos(angle));
    };
    Mesh mesh;
    for (int i = 0; i < 4; ++i) {
        add_face(mesh, {ring(i, 0.12f, 0.0f), ring(i + 1, 0.12f, 0.0f), ring(i + 1, 0.5f, 0.2f), ring(i, 0.5f, 0.2f)});
        add_face(mesh, {ring(i, 0.5f, 0.2f), ring(i + 1, 0.5f, 0.2f), ring(i + 1, 0.12f, 1.0f), ring(i, 0.12f, 1.0f)});
    }
    return mesh;
}

}  // namespace

const Mesh& mesh_of(Primitive primitive) {
    static const std::array<Mesh, primitive_count> meshes{make_box(),  make_sphere(16), make_cylinder(),
                                                          make_ramp(), make_bone(),     make_sphere(6)};
    return meshes[static_cast<int>(primitive)];
}

Bounds bounds_of(const Solid& solid) noexcept {
    const glm::vec3 centre(0.0f, solid.primitive == Primitive::bone ? 0.5f : 0.0f, 0.0f);
    return transform_bounds(solid.world_from_solid, {centre - 0.5f, centre + 0.5f});
}

void append_solids(std::vector<Solid>& solids, const Shape& shape) {
    const auto add = [&](Primitive primitive, const glm::vec3& size, const glm::vec3& centre = glm::vec3(0.0f)) {
        solids.push_back({shape.world_from_shape * to_affine(Transform{centre, no_rotation, size}),
                          glm::vec4(shape.colour, shape.opacity), primitive, shape.gridded});
    };
    const glm::vec3& size = shape.size;
    switch (shape.kind) {
        case Shape::Kind::box: return add(Primitive::box, size);
        case Shape::Kind::sphere: return add(Primitive::sphere, size);
        case Shape::Kind::ramp: return add(Primitive::ramp, size);
        case Shape::Kind::cylinder: return add(Primitive::cylinder, {size.x, size.y, size.x});
        case Shape::Kind::capsule: {
            const float shaft = std::max(size.y - size.x, 0.0f);
            add(Primitive::cylinder, {size.x, shaft, size.x});
            for (const float end : {-0.5f, 0.5f}) add(Primitive::sphere, glm::vec3(size.x), end * shaft * up_axis);
            return;
        }
        case Shape::Kind::stairs:
            for (int step = 0; step < shape.steps; ++step) {
                const float tread = size.z / shape.steps;
                const float height = size.y * (step + 1) / shape.steps;
                add(Primitive::box, {size.x, height, tread},
                    {0.0f, 0.5f * (height - size.y), (step + 0.5f) * tread - 0.5f * size.z});
            }
    }
}

}  // namespace sinew
