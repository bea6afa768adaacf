#pragma once

#include <vector>

#include "renderer/draw_list.h"
#include "sinew/ground.h"

namespace sinew {

/// Slopes and stairs in a line along +Z, on a level floor. What is drawn is what is walked on.
class ObstacleCourse final : public Ground {
public:
    /// `scale` is 1 for a person.
    explicit ObstacleCourse(float scale = 1.0f);

    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override;

    [[nodiscard]] const std::vector<Shape>& shapes() const noexcept { return shapes_; }
    [[nodiscard]] float length() const noexcept { return end_; }

private:
    /// The next stretch. It rises along +Z, unless it is turned by `heading`.
    void add(Shape::Kind kind, float length, float height, float heading = 0.0f, int steps = 0);

    std::vector<Shape> shapes_;
    float scale_;
    float end_;
};

}  // namespace sinew
