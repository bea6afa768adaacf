#pragma once

#include <filesystem>
#include <memory>

#include "pack/pack_format.h"
#include "sinew/pack.h"

namespace sinew {

/// Keeps the file open. Throws Error if it cannot be read.
[[nodiscard]] PackSource pack_in_file(const std::filesystem::path& path);

/// An open pack. Its character's clips start with no samples. All failures throw Error, naming the file.
class PackFile {
public:
    explicit PackFile(PackSource source) : source_(std::move(source)), character_(read_contents()) {}

    [[nodiscard]] const Character& character() const noexcept { return character_; }

    /// The bytes that a clip's samples take in the file.
    [[nodiscard]] std::size_t stored_size(std::size_t clip) const noexcept { return samples_[clip].size; }

    /// Reads a clip's samples into its slot, which must be empty, and shows them to frames.
    void load_clip(std::size_t clip, std::size_t room_to_unpack = 0);
    /// Unpacks the clips that the graph plays, its loops first and then the shortest, until the room is used.
    void load_all_clips(std::size_t room_to_unpack = 0);

    [[nodiscard]] ClipSlot& slot(std::size_t clip) const noexcept {
        return *character_.description().clips[clip].samples;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const;
    [[nodiscard]] Bytes read(std::uint64_t offset, std::uint64_t size);
    [[nodiscard]] PackHeader read_header();
    [[nodiscard]] Character read_contents();

    PackSource source_;
    std::vector<PackedSamples> samples_;
    std::vector<std::uint64_t> offsets_;
    Character character_;  ///< Last, since reading it fills in the rest.
};

}  // namespace sinew
