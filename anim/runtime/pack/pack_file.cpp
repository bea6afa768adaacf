#include "pack/pack_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <string_view>

#include "core/attempt.h"
#include "core/checksum.h"
#include "graph/character_data.h"
#include "pose/compressed_samples.h"

namespace sinew {

PackSource pack_in_file(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
        throw Error(path.string() + ": " + (error ? error.message() : "it is not a file"));
    }
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary | std::ios::ate);
    if (!*file) throw Error(path.string() + ": " + std::generic_category().message(errno));
    return {path.string(), static_cast<std::uint64_t>(std::max<std::streamoff>(file->tellg(), 0)),
            [file](std::uint64_t offset, std::span<std::byte> bytes) {
                file->clear();
                return !file->seekg(static_cast<std::streamoff>(offset))
                            .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))
                            .fail();
            }};
}

PackSource pack_in_memory(std::span<const std::byte> bytes, std::string name) {
    return {std::move(name), bytes.size(), [bytes](std::uint64_t offset, std::span<std::byte> part) {
                std::ranges::copy(bytes.subspan(offset, part.size()), part.begin());
                return true;
            }};
}

void PackFile::refuse(const std::string& cause) const {
    throw Error(source_.name + ": " + cause);
}

Bytes PackFile::read(std::uint64_t offset, std::uint64_t size) {
    if (size > source_.size - offset) refuse("the pack is cut short");
    Bytes bytes(size);
    if (!source_.read || !source_.read(offset, std::as_writable_bytes(std::span(bytes))))
        refuse("the pack could not be read");
    return bytes;
}

PackHeader PackFile::read_header() {
    if (source_.size == 0) refuse("it is empty");
    const Bytes bytes = read(0, std::min<std::uint64_t>(source_.size, sizeof(PackHeader)));
    const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (start.starts_with("version https://git-lfs")) refuse("it is a Git LFS pointer; run \"git lfs pull\"");
    if (!start.starts_with("SINEW")) refuse("it is not a Sinew pack");
    if (bytes.size() < sizeof(PackHeader)) refuse("the pack is cut short");

    PackHeader header;
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    if (header.magic != pack_magic || header.version == 0) refuse("the pack is damaged: its header has been changed");
    if (header.version > pack_version) {
        refuse("the pack is version " + std::to_string(header.version) + ", from a newer Sinew; this one reads up to " +
               std::to_string(pack_version));
    }
    return header;
}

Character PackFile::read_contents() {
    const PackHeader header = read_header();
    const Bytes bytes = read(sizeof header, header.contents_size);
    try {
        if (checksum(bytes) != header.contents_checksum) throw Error("its contents fail their checksum");
        PackContents contents = decode_contents(bytes);

        contents.description.roles = std::move(contents.roles);
        samples_ = std::move(contents.samples);

        std::uint64_t offset = sizeof header + bytes.size();
        for (const PackedSamples& samples : samples_) {
            if (samples.size > source_.size - offset) throw Error("its clips are cut short");
            offsets_.push_back(offset);
            offset += samples.size;
        }
        if (offset != source_.size) throw Error("there are bytes after its last clip");
        const PoseShape shape{contents.description.skeleton.joint_count(),
                              contents.description.skeleton.channel_count()};
        for (Clip& clip : contents.description.clips) clip.samples = std::make_shared<ClipSlot>(shape);
        return make_character(std::move(contents.description));
    } catch (const NewerPack& error) {
        refuse(error.what());
    } catch (const Error& error) {
        refuse(std::string("the pack is damaged: ") + error.what());
    }
}

void PackFile::load_clip(std::size_t clip, std::size_t room_to_unpack) {
    const Description& description = character_.description();
    const Bytes bytes = read(offsets_[clip], samples_[clip].size);
    try {
        if (checksum(bytes) != samples_[clip].checksum) throw Error("its samples fail their checksum");
        slot(clip).owner = load_compressed_samples(bytes, slot(clip).shape, room_to_unpack);
    } catch (const Error& error) {
        refuse("the clip \"" + description.clips[clip].name + "\" is damaged: " + error.what());
    }
    slot(clip).resident.store(slot(clip).owner.get(), std::memory_order_release);
}

void PackFile::load_all_clips(std::size_t room_to_unpack) {
    const Description& description = character_.description();
    std::vector<bool> is_played(samples_.size());
    const Graph& graph = character_.data().graph;
    for (const ClipPlayer& player : std::span(graph.players).first(graph.first_voice_player))
        is_played[player.clip_index] = true;
    std::vector<std::size_t> order(samples_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&description](std::size_t clip) {
        return std::pair(!description.clips[clip].loops, description.clips[clip].duration);
    });
    for (const std::size_t clip : order) {
        load_clip(clip, is_played[clip] ? room_to_unpack : 0);
        if (slot(clip).owner->direct) room_to_unpack -= std::min(slot(clip).owner->size_in_bytes(), room_to_unpack);
    }
}

Character load_pack(const PackSource& source, std::size_t unpacked_bytes) {
    PackFile pack(source);
    pack.load_all_clips(unpacked_bytes);
    return pack.character();
}

Character load_pack(const std::filesystem::path& path, std::size_t unpacked_bytes) {
    return load_pack(pack_in_file(path), unpacked_bytes);
}

Result<Character> try_load_pack(const PackSource& source, std::size_t unpacked_bytes) noexcept {
    return attempt([&] { return load_pack(source, unpacked_bytes); });
}

Result<Character> try_load_pack(const std::filesystem::path& path, std::size_t unpacked_bytes) noexcept {
    return attempt([&] { return load_pack(path, unpacked_bytes); });
}

}  // namespace sinew
