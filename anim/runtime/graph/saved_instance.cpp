#include "sinew/instance.h"

#include <cstring>

#include "core/checksum.h"
#include "graph/character_data.h"

namespace sinew {
namespace {

/// Raise it when any byte of an instance's block changes its meaning.
constexpr std::uint32_t state_version = 1;

struct SavedHeader {
    std::uint32_t checksum;  ///< Of all that follows it.
    std::uint32_t size;
    std::uint32_t version;
    std::uint32_t fingerprint;
};

std::uint32_t checksum_of_saved(std::span<const std::byte> saved) {
    const auto checked = saved.subspan(sizeof(SavedHeader::checksum));
    return checksum({reinterpret_cast<const std::uint8_t*>(checked.data()), checked.size()});
}

}  // namespace

std::size_t Instance::saved_size() const noexcept {
    return sizeof(SavedHeader) + character_.data().layout.size();
}

bool Instance::save(std::span<std::byte> bytes) const noexcept {
    if (bytes.size() < saved_size()) return false;
    SavedHeader header{0, static_cast<std::uint32_t>(saved_size()), state_version, character_.data().fingerprint};
    std::memcpy(bytes.data(), &header, sizeof header);
    // What follows the palette depends on which kernel wrote it, and equal instances must save alike.
    const std::size_t used = character_.data().palette.offset + palette().size_bytes();
    std::memcpy(bytes.data() + sizeof header, block_.data(), used);
    std::memset(bytes.data() + sizeof header + used, 0, header.size - sizeof header - used);
    header.checksum = checksum_of_saved(bytes.first(header.size));
    std::memcpy(bytes.data(), &header, sizeof header);
    return true;
}

RestoreResult Instance::restore(std::span<const std::byte> bytes) noexcept {
    SavedHeader header{};
    if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
    if (header.size < sizeof header || header.size > bytes.size() ||
        header.checksum != checksum_of_saved(bytes.first(header.size)))
        return RestoreResult::damaged;
    if (header.version != state_version) return RestoreResult::other_release;
    if (header.fingerprint != character_.data().fingerprint || header.size != saved_size())
        return RestoreResult::other_character;
    std::memcpy(block_.data(), bytes.data() + sizeof header, header.size - sizeof header);
    stamp_ = 0;
    return RestoreResult::restored;
}

}  // namespace sinew
