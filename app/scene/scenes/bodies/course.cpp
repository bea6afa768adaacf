#include "app/scene/scenes/bodies/course.h"

#include <algorithm>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float width = 3.0f;

}  // namespace

ObstacleCourse::ObstacleCourse(float scale) : scale_(scale), end_(1.0f * scale) {
    add(Shape::Kind::ramp, 2.6f, 0.65f);
    add(Shape::Kind::box, 1.3f, 0.65f);
    add(Shape::Kind::stairs, 2.2f, 0.65f, pi, 5);
    end_ += 1.6f * scale;
    add(Shape::Kind::stairs, 2.4f, 0.84f, 0.0f, 6);
    add(Shape::Kind::box, 1.0f, 0.84f);
    add(Shape::Kind::ramp, 2.6f, 0.84f, pi);
}

void ObstacleCourse::add(Shape::Kind kind, float length, float height, float heading, int steps) {
    const glm::vec3 size = scale_ * glm::vec3(width, height, length);
    shapes_.push_back(
        {.kind = kind,
         .world_from_shape = to_affine(Placement{{0.0f, 0.5f * size.y, end_ + 0.5f * size.z}, heading}),
         .size = size,
         .colour = kind == Shape::Kind::stairs ? glm::vec3(0.46f, 0.36f, 0.26f) : glm::vec3(0.30f, 0.36f, 0.42f),
         .steps = steps,
         .gridded = kind != Shape::Kind::stairs});
    end_ += size.z;
}

GroundPoint ObstacleCourse::below(const glm::vec3& point) const noexcept {
    for (const Shape& shape : shapes_) {
        const glm::vec3 from_centre = point - shape.world_from_shape.translation();
        if (std::abs(from_centre.x) > 0.5f * shape.size.x || std::abs(from_centre.z) > 0.5001f * shape.size.z) continue;
        const float uphill = shape.world_from_shape.rows[2].z;
        const float along = std::clamp(0.5f + uphill * from_centre.z / shape.size.z, 0.0f, 1.0f);
        if (shape.kind == Shape::Kind::ramp) {
            return {along * shape.size.y, glm::normalize(glm::vec3(0.0f, shape.size.z, -uphill * shape.size.y))};
        }
        const auto steps = static_cast<float>(std::max(shape.steps, 1));
        return {std::min(std::floor(along * steps) + 1.0f, steps) / steps * shape.size.y};
    }
    return {};
}

}  // namespace sinew
