#pragma once

#include <array>
#include <cstddef>

namespace sinew {

/// Fills a gap in a struct that is copied whole into an instance. A bare gap would bring bytes of the stack along, and
/// equal instances would save differently.
template <std::size_t bytes>
using Padding = std::array<std::byte, bytes>;

}  // namespace sinew
