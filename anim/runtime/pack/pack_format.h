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

/// The newest that this release reads. Version 1 knows nothing of features, so a pack that needs any is version 2.
constexpr std::uint32_t pack_version = 2;

/// What a pack may need of its reader beyond version 1. Without one, the character would play wrongly.
constexpr std::string_view dual_quaternion_feature = "dual_quaternion_skins";
constexpr std::string_view locomotion_feature = "warping_and_manoeuvres";
constexpr std::string_view model_space_feature = "model_space_blending";
constexpr std::string_view matching_feature = "motion_matching";
inline constexpr std::array known_features{matching_feature, dual_quaternion_feature, locomotion_feature,
                                           model_space_feature};

[[nodiscard]] inline std::string damaged(const std::string& cause) {
    return "the pack is damaged: " + cause;
}

/// The line ending shows up a copy that was made in text mode.
constexpr std::array<char, 8> pack_magic{'S', 'I', 'N', 'E', 'W', '\0', '\r', '\n'};

struct PackHeader {
    std::array<char, 8> magic = pack_magic;
    std::uint32_t version = pack_version;
    std::uint32_t contents_checksum = 0;
    std::uint64_t contents_size = 0;
};
static_assert(sizeof(PackHeader) == 24);

/// Describes one clip's samples.
struct PackedSamples {
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
};

struct PackContents {
    std::vector<std::string> features;
    Description description;  ///< Its clips' samples are not stored here.
    std::vector<Role> roles;
    std::vector<PackedSamples> samples;
};

/// The whole file. `samples` has what `compress_clip` made of each clip.
[[nodiscard]] Bytes encode_pack(const Description& description, std::span<const Bytes> samples);

/// An error does not name the file.
Result<PackContents> decode_contents(std::span<const std::uint8_t> bytes);

}  // namespace sinew
