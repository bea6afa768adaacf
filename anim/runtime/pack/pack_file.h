#pragma once

#include <filesystem>
#include <memory>

#include "pack/pack_format.h"
#include "sinew/pack.h"

namespace sinew {

/// Keeps the file open.
Result<PackSource> pack_in_file(const std::filesystem::path& path);

/// An open pack. Its character's clips start with no samples. Failures name the file, and are values, since a missing
/// or damaged pack must not end a program that has exceptions off.
class PackFile {
public:
    using Failure = std::optional<std::string>;

    static Result<PackFile> open(Result<PackSource> source);

    [[nodiscard]] const Character& character() const noexcept { return character_; }

    /// The bytes that a clip's samples take in the file.
    [[nodiscard]] std::size_t stored_size(std::size_t clip) const noexcept { return samples_[clip].size; }

    /// Reads a clip's samples into its slot, which must be empty, and shows them to frames.
    [[nodiscard]] Failure load_clip(std::size_t clip, std::size_t room_to_unpack = 0);
    /// Unpacks the clips that the graph plays, its loops first and then the shortest, until the room is used.
    [[nodiscard]] Failure load_all_clips(std::size_t room_to_unpack = 0);

    [[nodiscard]] ClipSlot& slot(std::size_t clip) const noexcept {
        return *character_.description().clips[clip].samples;
    }

private:
    explicit PackFile(PackSource source) : source_(std::move(source)) {}

    // These give the cause alone.
    [[nodiscard]] Failure read(std::uint64_t offset, std::uint64_t size, Bytes& bytes);
    [[nodiscard]] Failure read_header(PackHeader& header);
    [[nodiscard]] Failure read_contents();

    PackSource source_;
    std::vector<PackedSamples> samples_;
    std::vector<std::uint64_t> offsets_;
    Character character_{nullptr};
};

}  // namespace sinew
