#include "analysis/skin_faults.h"

#include <algorithm>

#include "sinew/maths.h"

namespace sinew {
namespace {

Affine blended_matrix(const Vertex& vertex, std::span<const Affine> palette) {
    Affine sum{{glm::vec4(0.0f), glm::vec4(0.0f), glm::vec4(0.0f)}};
    for (int i = 0; i < 4; ++i) {
        for (int row = 0; row < 3; ++row) sum.rows[row] += vertex.weights[i] * palette[vertex.slots[i]].rows[row];
    }
    return sum;
}

std::vector<glm::vec3> skinned_points(const Mesh& mesh, std::span<const Affine> palette) {
    std::vector<glm::vec3> points;
    points.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices)
        points.push_back(transform_point(blended_matrix(vertex, palette), vertex.position));
    return points;
}

void measure_stretch(const Mesh& mesh, std::span<const std::vector<Affine>> palettes, std::vector<float>& worst) {
    const std::vector<glm::vec3> rest = skinned_points(mesh, palettes.front());
    for (const std::vector<Affine>& palette : palettes.subspan(1)) {
        const std::vector<glm::vec3> posed = skinned_points(mesh, palette);
        for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
            const std::uint32_t from = mesh.indices[corner];
            const std::uint32_t to = mesh.indices[corner % 3 == 2 ? corner - 2 : corner + 1];
            const float length = glm::distance(rest[from], rest[to]);
            const float growth = length > 1e-6f ? glm::distance(posed[from], posed[to]) / length - 1.0f : 0.0f;
            for (const std::uint32_t end : {from, to}) worst[end] = std::max(worst[end], growth);
        }
    }
}

float lost_volume(const Vertex& vertex, std::span<const Affine> palette) {
    float whole = 0.0f;
    for (int i = 0; i < 4; ++i) whole += vertex.weights[i] * determinant(palette[vertex.slots[i]]);
    return whole != 0.0f ? 1.0f - determinant(blended_matrix(vertex, palette)) / whole : 0.0f;
}

float weight_error(const Vertex& vertex, const FullWeights& full, std::span<const Affine> palette) {
    glm::vec3 wanted(0.0f);
    for (const auto& [slot, weight] : full.slots) wanted += weight * transform_point(palette[slot], vertex.position);
    return glm::distance(wanted, transform_point(blended_matrix(vertex, palette), vertex.position));
}

}  // namespace

std::vector<std::vector<float>> measure_skin(SkinFault fault, const Model& model,
                                             std::span<const FullWeights> full_weights,
                                             std::span<const std::vector<Affine>> palettes) {
    std::vector<std::vector<float>> values;
    for (const Mesh& mesh : model.meshes) {
        std::vector<float>& worst = values.emplace_back(mesh.vertices.size(), 0.0f);
        if (fault == SkinFault::stretch) measure_stretch(mesh, palettes, worst);
        for (std::size_t index = 0; index < worst.size(); ++index) {
            const Vertex& vertex = mesh.vertices[index];
            if (fault == SkinFault::influences)
                worst[index] = static_cast<float>(4 - std::ranges::count(vertex.weights, 0.0f));
            if (fault != SkinFault::lost_volume || vertex.weights[1] == 0.0f) continue;
            for (const std::vector<Affine>& palette : palettes)
                worst[index] = std::max(worst[index], lost_volume(vertex, palette));
        }
    }
    for (const FullWeights& full : full_weights) {
        float& worst = values[full.mesh][full.vertex];
        if (fault == SkinFault::influences) worst = static_cast<float>(full.slots.size());
        if (fault != SkinFault::weight_error) continue;
        for (const std::vector<Affine>& palette : palettes)
            worst = std::max(worst, weight_error(model.meshes[full.mesh].vertices[full.vertex], full, palette));
    }
    return values;
}

}  // namespace sinew
