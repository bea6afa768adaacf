#pragma once

#include <vector>

#include <gtest/gtest.h>

#include "sinew/instance.h"

namespace sinew::test {

/// All that an instance holds.
inline std::vector<std::byte> saved(const Instance& instance) {
    std::vector<std::byte> bytes(instance.saved_size());
    EXPECT_TRUE(instance.save(bytes));
    return bytes;
}

}  // namespace sinew::test
