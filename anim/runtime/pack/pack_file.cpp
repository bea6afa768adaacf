#include "pack/pack_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <string_view>

#include "core/checksum.h"
#include "core/failure.h"
#include "graph/character_data.h"
#include "pose/compressed_samples.h"

namespace sinew {

Result<PackSource> pack_in_file(const std::filesystem::path& path) {
    const std::u8string utf8 = path.u8string();
    const std::string name(utf8.begin(), utf8.end());
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        return {std::nullopt, name + ": " + (error ? error.message() : "it is not a file")};
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary | std::ios::ate);
    if (!*file) return {std::nullopt, name + ": " + std::generic_category().message(errno)};
    return {PackSource{name, static_cast<std::uint64_t>(std::max<std::streamoff>(file->tellg(), 0)),
                       [file](std::uint64_t offset, std::span<std::byte> bytes) {
                           file->clear();
                           return !file->seekg(static_cast<std::streamoff>(offset))
                                       .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))
                                       .fail();
                       }}};
}

PackSource pack_in_memory(std::span<const std::byte> bytes, std::string name) {
    return {std::move(name), bytes.size(), [bytes](std::uint64_t offset, std::span<std::byte> part) {
                std::ranges::copy(bytes.subspan(offset, part.size()), part.begin());
                return true;
            }};
}

Result<PackFile> PackFile::open(Result<PackSource> source) {
    if (!source.value) return {std::nullopt, source.error};
    PackFile pack(std::move(*source.value));
    if (const Failure cause = pack.read_contents()) return {std::nullopt, pack.source_.name + ": " + *cause};
    return {std::move(pack)};
}

PackFile::Failure PackFile::read(std::uint64_t offset, std::uint64_t size, Bytes& bytes) {
    if (size > source_.size - offset || size > bytes.max_size()) return "the pack is cut short";
    bytes.resize(size);
    if (source_.read && source_.read(offset, std::as_writable_bytes(std::span(bytes)))) return {};
    return "the pack could not be read";
}

PackFile::Failure PackFile::read_header(PackHeader& header) {
    if (source_.size == 0) return "it is empty";
    Bytes bytes;
    if (Failure cause = read(0, std::min<std::uint64_t>(source_.size, sizeof header), bytes)) return cause;
    const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (start.starts_with("version https://git-lfs")) return "it is a Git LFS pointer; run \"git lfs pull\"";
    if (!start.starts_with("SINEW")) return "it is not a Sinew pack";
    if (bytes.size() < sizeof header) return "the pack is cut short";

    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    if (header.magic != pack_magic || header.version == 0) return damaged("its header has been changed");
    if (header.version <= pack_version) return {};
    return "the pack is version " + std::to_string(header.version) + ", from a newer Sinew; this one reads up to " +
           std::to_string(pack_version);
}

PackFile::Failure PackFile::read_contents() {
    PackHeader header;
    Bytes bytes;
    if (Failure cause = read_header(header)) return cause;
    if (Failure cause = read(sizeof header, header.contents_size, bytes)) return cause;
    if (checksum(bytes) != header.contents_checksum) return damaged("its contents fail their checksum");
    Result<PackContents> contents = decode_contents(bytes);
    if (!contents.value) return contents.error;

    Description& description = contents.value->description;
    description.roles = std::move(contents.value->roles);
    samples_ = std::move(contents.value->samples);
    std::uint64_t offset = sizeof header + bytes.size();
    for (const PackedSamples& samples : samples_) {
        if (samples.size > source_.size - offset) return damaged("its clips are cut short");
        offsets_.push_back(offset);
        offset += samples.size;
    }
    if (offset != source_.size) return damaged("there are bytes after its last clip");

    const PoseShape shape{description.skeleton.joint_count(), description.skeleton.channel_count()};
    for (Clip& clip : description.clips) clip.samples = std::make_shared<ClipSlot>(shape);
    const Result<Character> character =
        attempt<Error>([&] { return Result<Character>{make_character(std::move(description))}; });
    if (!character.value) return damaged(character.error);
    character_ = *character.value;
    return {};
}

PackFile::Failure PackFile::load_clip(std::size_t clip, std::size_t room_to_unpack) {
    Bytes bytes;
    if (const Failure cause = read(offsets_[clip], samples_[clip].size, bytes)) return source_.name + ": " + *cause;
    const auto samples = attempt<Error>([&]() -> Result<std::shared_ptr<const ClipSamples>> {
        if (checksum(bytes) != samples_[clip].checksum) return {std::nullopt, "its samples fail their checksum"};
        return {load_compressed_samples(bytes, slot(clip).shape, room_to_unpack)};
    });
    if (!samples.value)
        return source_.name + ": the clip \"" + character_.clip_names()[clip] + "\" is damaged: " + samples.error;
    slot(clip).owner = *samples.value;
    slot(clip).resident.store(slot(clip).owner.get(), std::memory_order_release);
    return {};
}

PackFile::Failure PackFile::load_all_clips(std::size_t room_to_unpack) {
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
        if (Failure failure = load_clip(clip, is_played[clip] ? room_to_unpack : 0)) return failure;
        if (slot(clip).owner->direct) room_to_unpack -= std::min(slot(clip).owner->size_in_bytes(), room_to_unpack);
    }
    return {};
}

namespace {

Result<Character> load_whole(Result<PackSource> source, std::size_t unpacked_bytes) {
    Result<PackFile> pack = PackFile::open(std::move(source));
    if (!pack.value) return {std::nullopt, pack.error};
    if (const PackFile::Failure failure = pack.value->load_all_clips(unpacked_bytes)) return {std::nullopt, *failure};
    return {pack.value->character()};
}

}  // namespace

Character load_pack(const PackSource& source, std::size_t unpacked_bytes) {
    return value_or_raise(load_whole({source}, unpacked_bytes));
}

Character load_pack(const std::filesystem::path& path, std::size_t unpacked_bytes) {
    return value_or_raise(load_whole(pack_in_file(path), unpacked_bytes));
}

Result<Character> try_load_pack(const PackSource& source, std::size_t unpacked_bytes) noexcept {
    return attempt([&] { return load_whole({source}, unpacked_bytes); });
}

Result<Character> try_load_pack(const std::filesystem::path& path, std::size_t unpacked_bytes) noexcept {
    return attempt([&] { return load_whole(pack_in_file(path), unpacked_bytes); });
}

}  // namespace sinew
