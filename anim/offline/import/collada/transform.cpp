#include "import/collada/transform.h"

#include <algorithm>

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

namespace sinew::collada {
namespace {

Affine matrix_of(const TransformStep& step) {
    using Kind = TransformStep::Kind;
    const auto vector = [&n = step.numbers](int first) { return glm::vec3(n[first], n[first + 1], n[first + 2]); };
    switch (step.kind) {
        case Kind::matrix: return matrix_from(step.numbers.data());
        case Kind::translate: return to_affine(Transform{vector(0)});
        case Kind::scale: return to_affine(Transform{.scale = vector(0)});
        case Kind::rotate:
            if (vector(0) == glm::vec3(0.0f)) return {};
            return to_affine(
                Transform{.rotation = glm::angleAxis(glm::radians(step.numbers[3]), glm::normalize(vector(0)))});
        case Kind::lookat:
            return to_affine(Transform{vector(0), glm::quatLookAtRH(glm::normalize(vector(3) - vector(0)), vector(6))});
        case Kind::skew: break;
    }
    // Points slide along the second axis by as much as turns the first through the angle.
    const glm::vec3 along = glm::normalize(vector(4));
    const glm::vec3 across = glm::normalize(vector(1) - along * glm::dot(vector(1), along));
    const float start = std::atan2(glm::dot(vector(1), along), glm::dot(vector(1), across));
    const float slide = std::tan(start + glm::radians(step.numbers[0])) - std::tan(start);
    return to_affine(glm::mat4(glm::mat3(1.0f) + slide * glm::outerProduct(along, across)));
}

}  // namespace

std::vector<TransformStep> take_steps(Element node) {
    constexpr std::array<std::string_view, 6> kinds{"matrix", "translate", "rotate", "scale", "lookat", "skew"};
    std::vector<TransformStep> steps;
    for (const Element element : std::vector<Element>(node.begin(), node.end())) {
        const auto kind = std::ranges::find(kinds, element.name());
        if (kind == kinds.end()) continue;
        TransformStep& step = steps.emplace_back(
            TransformStep{static_cast<TransformStep::Kind>(kind - kinds.begin()), element.attribute("sid").value()});
        const std::vector<float> numbers = numbers_in(element);
        std::copy_n(numbers.begin(), std::min(numbers.size(), step.numbers.size()), step.numbers.begin());
        node.remove_child(element);
    }
    return steps;
}

Affine product(std::span<const TransformStep> steps) noexcept {
    Affine matrix;
    for (const TransformStep& step : steps) matrix = matrix * matrix_of(step);
    return matrix;
}

Affine matrix_from(const float* numbers) noexcept {
    Affine matrix;
    for (int at = 0; at < 12; ++at) matrix.rows[at / 4][at % 4] = numbers[at];
    return matrix;
}

}  // namespace sinew::collada
