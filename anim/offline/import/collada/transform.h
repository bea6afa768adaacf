#pragma once

#include <array>
#include <span>

#include "import/collada/document.h"
#include "sinew/maths.h"

namespace sinew::collada {

/// One of the elements whose product is a node's transform.
struct TransformStep {
    enum class Kind { matrix, translate, rotate, scale, lookat, skew };

    Kind kind = Kind::matrix;
    std::string sid;
    std::array<float, 16> numbers{};
};

/// Removes a node's transform elements, and gives them.
[[nodiscard]] std::vector<TransformStep> take_steps(Element node);

[[nodiscard]] Affine product(std::span<const TransformStep> steps) noexcept;

/// From the first twelve numbers of a <matrix>, which lists its rows.
[[nodiscard]] Affine matrix_from(const float* numbers) noexcept;

}  // namespace sinew::collada
