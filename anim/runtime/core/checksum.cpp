#include "core/checksum.h"

#include <array>

namespace sinew {
namespace {

constexpr std::size_t stride = 16;

/// `tables[n][byte]` is the remainder of `byte` followed by `n` zero bytes.
constexpr auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, stride> made{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t remainder = byte;
        for (auto& table : made) {
            for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ (remainder & 1 ? 0xEDB88320u : 0u);
            table[byte] = remainder;
        }
    }
    return made;
}();

}  // namespace

std::uint32_t checksum(std::span<const std::uint8_t> bytes) noexcept {
    std::uint32_t crc = ~0u;
    for (; bytes.size() >= stride; bytes = bytes.subspan(stride)) {
        std::uint32_t next = 0;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < stride; ++i) {
            next ^= tables[stride - 1 - i][bytes[i] ^ (i < 4 ? (crc >> (8 * i)) & 0xFF : 0)];
        }
        crc = next;
    }
    for (const std::uint8_t byte : bytes) crc = tables[0][(crc ^ byte) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

}  // namespace sinew
