#pragma once

#include <cstdint>
#include <span>

namespace sinew {

/// The CRC-32 of zip and PNG. It is here so that a game need link nothing more to load a pack.
[[nodiscard]] std::uint32_t checksum(std::span<const std::uint8_t> bytes) noexcept;

}  // namespace sinew
