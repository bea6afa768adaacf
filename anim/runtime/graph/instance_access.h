#pragma once

#include <cstddef>
#include <span>

#include "sinew/instance.h"

namespace sinew {

/// The way in to an instance for the library's own code.
struct InstanceAccess {
    [[nodiscard]] static std::byte* block(Instance& instance) noexcept {
        return reinterpret_cast<std::byte*>(instance.block_.data());
    }
    [[nodiscard]] static const std::byte* block(const Instance& instance) noexcept {
        return reinterpret_cast<const std::byte*>(instance.block_.data());
    }
    [[nodiscard]] static std::uint64_t stamp(const Instance& instance) noexcept { return instance.stamp_; }
    static void set_stamp(Instance& instance, std::uint64_t stamp) noexcept { instance.stamp_ = stamp; }
};

/// For code that replaces a pose after evaluating it, as a ragdoll does.
template <class Value>
[[nodiscard]] std::span<Value> writable(std::span<const Value> values) noexcept {
    return {const_cast<Value*>(values.data()), values.size()};
}

}  // namespace sinew
