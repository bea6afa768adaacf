#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/description.h"

// A pack is a header, then its contents, then each clip's compressed samples in turn. docs/packs.md has the layout.
namespace sinew {

using Bytes = std::vector<std::uint8_t>;

constexpr std::uint32_t pack_version = 1;

/// The line ending shows up a copy that was made in text mode.
constexpr std::array<char, 8> pack_magic{'S', 'I', 'N', 'E', 'W', '\0', '\r', '\n'};

struct PackHeader {
    std::array<char, 8> magic = pack_magic;
    std::uint32_t version = pack_version;
    std::uint32_t contents_checksum = 0;
    std::uint64_t contents_size = 0;
};
static_assert(sizeof(PackHeader) == 24);

struct PackedRole {
    std::string name;
    std::string clip;
};

/// Describes one clip's samples.
struct PackedSamples {
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
};

struct PackContents {
    Description description;  ///< Its clips' samples are not stored here.
    std::vector<PackedRole> roles;
    std::vector<PackedSamples> samples;
};

/// The whole file. `samples` has what `compress_clip` made of each clip.
[[nodiscard]] Bytes encode_pack(const Description& description, std::vector<PackedRole> roles,
                                std::span<const Bytes> samples);

// These two throw Error with the cause alone.

[[nodiscard]] PackContents decode_contents(std::span<const std::uint8_t> bytes);

/// Checks every index, size and time, so that frames need check none. The specs are left to `make_character`.
void validate(const Description& description);

}  // namespace sinew
