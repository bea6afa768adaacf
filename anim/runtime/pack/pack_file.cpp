#include "pack/pack_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>

#include "core/checksum.h"
#include "pose/compressed_samples.h"
#include "sinew/pack.h"

namespace sinew {
namespace {

std::unique_ptr<std::istream> open_for_reading(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
        throw Error(path.string() + ": " + (error ? error.message() : "it is not a file"));
    }
    auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*stream) throw Error(path.string() + ": " + std::generic_category().message(errno));
    return stream;
}

}  // namespace

PackFile::PackFile(const std::filesystem::path& path) : PackFile(open_for_reading(path), path.string()) {}

PackFile::PackFile(std::unique_ptr<std::istream> stream, std::string name)
    : stream_(std::move(stream)),
      name_(std::move(name)),
      file_size_(std::max<std::streamoff>(stream_->seekg(0, std::ios::end).tellg(), 0)),
      character_(read_contents()) {}

void PackFile::refuse(const std::string& cause) const {
    throw Error(name_ + ": " + cause);
}

Bytes PackFile::read(std::uint64_t offset, std::uint64_t size) {
    if (size > file_size_ - offset) refuse("the pack is cut short");
    Bytes bytes(size);
    stream_->clear();
    stream_->seekg(static_cast<std::streamoff>(offset));
    if (!stream_->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        refuse("the pack could not be read");
    }
    return bytes;
}

PackHeader PackFile::read_header() {
    if (file_size_ == 0) refuse("it is empty");
    const Bytes bytes = read(0, std::min<std::uint64_t>(file_size_, sizeof(PackHeader)));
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
        validate(contents.description);
        roles_ = std::move(contents.roles);
        samples_ = std::move(contents.samples);

        std::uint64_t offset = sizeof header + bytes.size();
        for (const PackedSamples& samples : samples_) {
            if (samples.size > file_size_ - offset) throw Error("its clips are cut short");
            offsets_.push_back(offset);
            offset += samples.size;
        }
        if (offset != file_size_) throw Error("there are bytes after its last clip");
        for (Clip& clip : contents.description.clips) clip.samples = std::make_shared<ClipSlot>();
        return make_character(std::move(contents.description));
    } catch (const Error& error) {
        refuse(std::string("the pack is damaged: ") + error.what());
    }
}

void PackFile::load_clip(std::size_t clip) {
    const Description& description = character_.description();
    const Bytes bytes = read(offsets_[clip], samples_[clip].size);
    try {
        if (checksum(bytes) != samples_[clip].checksum) throw Error("its samples fail their checksum");
        slot(clip).owner =
            load_compressed_samples(bytes, {description.skeleton.joint_count(), description.skeleton.channel_count()});
    } catch (const Error& error) {
        refuse("the clip \"" + description.clips[clip].name + "\" is damaged: " + error.what());
    }
    slot(clip).resident.store(slot(clip).owner.get(), std::memory_order_release);
}

void PackFile::load_all_clips() {
    for (std::size_t clip = 0; clip < samples_.size(); ++clip) load_clip(clip);
}

Character load_pack(const std::filesystem::path& path) {
    PackFile pack(path);
    pack.load_all_clips();
    return pack.character();
}

}  // namespace sinew
