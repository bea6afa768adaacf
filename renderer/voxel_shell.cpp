#include "renderer/voxel_shell.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "renderer/skinning.h"
#include "renderer/surface_sampler.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// Towards -X, +X, -Y, +Y, -Z and +Z.
constexpr int sides = 6;

/// An empty cell is outside if it sees out on so many sides. With only one, it is in a hole or a hollow.
constexpr int min_open_sides = 2;

constexpr float max_size = 1e8f;  // Past this, areas overflow.

/// The points of a cell's surfaces that lie furthest to each side. Clothes thus hide the skin in the same cell.
using Outermost = std::array<Vertex, sides>;

glm::ivec3 towards(int side) {
    glm::ivec3 step(0);
    step[side / 2] = side % 2 == 0 ? -1 : 1;
    return step;
}

float reach(const Vertex& point, int side) {
    return side % 2 == 0 ? -point.position[side / 2] : point.position[side / 2];
}

class Voxels {
public:
    Voxels(const Bounds& bounds, int cells)
        : cell_(std::max(bounds.longest_side(), 1e-6f) / static_cast<float>(cells)),
          origin_(bounds.low - 1.5f * cell_),
          size_(glm::ivec3((bounds.high - bounds.low) / cell_ + 1.5f) + 2),
          strides_(1, size_.x, size_.x * size_.y),
          contents_(static_cast<std::size_t>(strides_.z) * size_.z, empty),
          open_sides_(contents_.size()) {}

    /// Samples it twice across each cell, in rows along its longest edge.
    void add(std::array<Vertex, 3> corners, const SurfaceSampler& surface) {
        const auto edge = [&](int from) { return corners[(from + 1) % 3].position - corners[from].position; };
        while (glm::length(edge(0)) < std::max(glm::length(edge(1)), glm::length(edge(2))))
            std::rotate(corners.begin(), corners.begin() + 1, corners.end());
        const float base = std::max(glm::length(edge(0)), 1e-20f);
        const auto samples = [&](float length) { return std::floor(2.0f * length / cell_) + 1.0f; };
        const int rows = static_cast<int>(samples(glm::length(glm::cross(edge(0), edge(1))) / base));
        const int columns = static_cast<int>(samples(base));
        for (int row = 0; row <= rows; ++row) {
            for (int column = 0; column <= columns; ++column) {
                const float up = static_cast<float>(row) / static_cast<float>(rows);
                const float along = (1.0f - up) * static_cast<float>(column) / static_cast<float>(columns);
                const glm::vec3 shares(1.0f - up - along, along, up);
                if (const std::optional<Vertex> point = surface.at(corners, shares)) add(*point);
            }
        }
    }

    /// After the last `add`.
    void close() {
        for (int side = 0; side < sides; ++side) {
            const int axis = side / 2;
            const int inwards = side % 2 == 0 ? strides_[axis] : -strides_[axis];
            for (int start = 0; start < std::ssize(contents_); ++start) {
                if (start / strides_[axis] % size_[axis] != (side % 2 == 0 ? 0 : size_[axis] - 1)) continue;
                for (int step = 0; step < size_[axis] && contents_[start + step * inwards] == empty; ++step)
                    ++open_sides_[start + step * inwards];
            }
        }
    }

    [[nodiscard]] bool is_empty() const { return points_.empty(); }
    [[nodiscard]] const glm::ivec3& size() const { return size_; }
    [[nodiscard]] int index(const glm::ivec3& cell) const { return cell.x + cell.y * strides_.y + cell.z * strides_.z; }
    [[nodiscard]] bool is_inside(const glm::ivec3& cell) const { return open_sides_[index(cell)] < min_open_sides; }

    /// Where the surface passes between two neighbours.
    [[nodiscard]] Vertex between(const glm::ivec3& inner, const glm::ivec3& outer) const {
        const glm::vec3 centre = origin_ + cell_ * (glm::vec3(inner) + 0.5f);
        const glm::vec3 middle = centre + 0.5f * cell_ * glm::vec3(outer - inner);
        // What shows is what lies nearest to a point further out.
        glm::vec3 outwards(outer - inner);
        for (int around = 0; around < 27; ++around) {
            const glm::ivec3 step = glm::ivec3(around % 3, around / 3 % 3, around / 9) - 1;
            if (!is_inside(inner + step)) outwards += step;
        }
        const glm::vec3 eye = middle + 2.0f * cell_ * unit_or(outwards, up_axis);
        const auto from_eye = [&](const Vertex& point) { return glm::distance(point.position, eye); };
        Vertex point = std::ranges::min(nearest_points(inner), {}, from_eye);
        const glm::vec3 surface = centre + glm::clamp(point.position - centre, -cell_, cell_);
        for (int side = 0; side < sides; ++side) {
            const int beside = contents_[index(inner + towards(side))];
            if (beside != empty)
                point = std::ranges::min(point, std::ranges::min(points_[beside], {}, from_eye), {}, from_eye);
        }
        // It stays near its edge of the grid, since two vertices in one place would count as a seam.
        point.position = glm::mix(middle, surface, 0.8f);
        return point;
    }

private:
    static constexpr int empty = -1;

    /// A filled hollow borrows from one of its walls.
    [[nodiscard]] const Outermost& nearest_points(const glm::ivec3& cell) const {
        for (int distance = 0;; ++distance) {
            for (int side = 0; side < sides; ++side) {
                const glm::ivec3 other = cell + distance * towards(side);
                const int contents = contents_[index(glm::clamp(other, glm::ivec3(0), size_ - 1))];
                if (contents != empty) return points_[contents];
            }
        }
    }

    void add(const Vertex& point) {
        int& contents =
            contents_[index(glm::clamp(glm::ivec3((point.position - origin_) / cell_), {1, 1, 1}, size_ - 2))];
        if (contents == empty) {
            contents = static_cast<int>(points_.size());
            points_.emplace_back().fill(point);
        }
        for (int side = 0; side < sides; ++side) {
            if (reach(point, side) > reach(points_[contents][side], side)) points_[contents][side] = point;
        }
    }

    float cell_;
    glm::vec3 origin_;
    glm::ivec3 size_;  ///< With a border of empty cells.
    glm::ivec3 strides_;
    std::vector<int> contents_;  ///< By cell, into `points_`.
    std::vector<std::uint8_t> open_sides_;
    std::vector<Outermost> points_;
};

/// Marching tetrahedra, which unlike cubes always give a manifold. Edges could not collapse on anything else.
class Mesher {
public:
    explicit Mesher(const Voxels& voxels) : voxels_(voxels) {}

    /// Each order of the axes is a way across the cube, and so a tetrahedron.
    void march(const glm::ivec3& cube) {
        std::array axes{0, 1, 2};
        do {
            std::array<glm::ivec3, 4> cells{cube};
            for (int step = 0; step < 3; ++step) ++(cells[step + 1] = cells[step])[axes[step]];
            const auto outside =
                std::partition(cells.begin(), cells.end(), [&](const auto& cell) { return voxels_.is_inside(cell); });
            const auto& [a, b, c, d] = cells;
            if (outside - cells.begin() == 1) add_triangle({{{a, b}, {a, c}, {a, d}}});
            if (outside - cells.begin() == 3) add_triangle({{{a, d}, {b, d}, {c, d}}});
            if (outside - cells.begin() != 2) continue;
            add_triangle({{{a, c}, {a, d}, {b, d}}});
            add_triangle({{{a, c}, {b, d}, {b, c}}});
        } while (std::next_permutation(axes.begin(), axes.end()));
    }

    Mesh mesh;

private:
    struct Crossing {
        glm::ivec3 inner;
        glm::ivec3 outer;

        [[nodiscard]] glm::vec3 place() const { return inner + outer; }
    };

    void add_triangle(std::array<Crossing, 3> corners) {
        auto& [a, b, c] = corners;
        if (glm::dot(glm::cross(b.place() - a.place(), c.place() - a.place()), glm::vec3(a.outer - a.inner)) < 0.0f)
            std::swap(b, c);
        for (const auto& [inner, outer] : corners) {
            const std::uint64_t key = static_cast<std::uint64_t>(voxels_.index(inner)) << 32 | voxels_.index(outer);
            const auto [found, is_new] = vertices_.try_emplace(key, mesh.vertices.size());
            if (is_new) mesh.vertices.push_back(voxels_.between(inner, outer));
            mesh.indices.push_back(found->second);
        }
    }

    const Voxels& voxels_;
    std::unordered_map<std::uint64_t, std::uint32_t> vertices_;
};

}  // namespace

Mesh voxel_shell(const Model& model, int cells) {
    const Bounds bounds = bounds_of(model.meshes);
    if (bounds.empty() || !(bounds.longest_side() < max_size)) return {};
    Voxels voxels(bounds, cells);
    std::map<int, std::vector<const Mesh*>> by_material;
    for (const Mesh& mesh : model.meshes) by_material[mesh.material].push_back(&mesh);
    for (const auto& [material, meshes] : by_material) {
        const SurfaceSampler surface(model, material);
        for (const Mesh* mesh : meshes) {
            for (auto corner = mesh->indices.begin(); corner != mesh->indices.end(); corner += 3)
                voxels.add({mesh->vertices[corner[0]], mesh->vertices[corner[1]], mesh->vertices[corner[2]]}, surface);
        }
    }
    if (voxels.is_empty()) return {};
    voxels.close();

    Mesher mesher(voxels);
    for (glm::ivec3 cube(0); cube.z + 1 < voxels.size().z; ++cube.z) {
        for (cube.y = 0; cube.y + 1 < voxels.size().y; ++cube.y) {
            for (cube.x = 0; cube.x + 1 < voxels.size().x; ++cube.x) mesher.march(cube);
        }
    }
    return std::move(mesher.mesh);
}

}  // namespace sinew
