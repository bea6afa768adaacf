#pragma once

#include <gtest/gtest.h>

#include "sinew/maths.h"

namespace sinew::test {

/// For `EXPECT_TRUE(near(actual, expected))`.
inline testing::AssertionResult near(const glm::vec3& actual, const glm::vec3& expected, float tolerance = 1e-4f) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not within "
                                       << tolerance << " of (" << expected.x << ", " << expected.y << ", " << expected.z
                                       << ")";
}

inline glm::quat turn(float degrees, const glm::vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

}  // namespace sinew::test
