#include "build/assemble/bake.h"

#include <cmath>
#include <mutex>

#include "build/assemble/packed_project.h"
#include "build/compress/compress.h"
#include "build/parallel.h"
#include "pack/pack_file.h"
#include "platform/files.h"
#include "sinew/build.h"

namespace sinew {
namespace {

std::vector<Bytes> compress_clips(const Project& project, float precision, const BakeProgress& progress) {
    const CharacterParts& parts = parts_of(project.character);
    std::vector<Bytes> samples(parts.clips.size());
    std::mutex reporting;
    float finished = 0.0f;
    for_each_in_parallel(samples.size(), [&](std::size_t clip) {
        samples[clip] = compress_clip(raw_clip(project, static_cast<int>(clip)), parts.skeleton, *parts.model,
                                      precision, parts.clips[clip].is_additive());
        const std::scoped_lock lock(reporting);
        if (progress) progress(++finished / static_cast<float>(samples.size()), parts.clips[clip].name);
    });
    return samples;
}

/// A pack is shipped, so it keeps files' names but not the folders they were in.
CharacterParts without_folders(CharacterParts parts) {
    for (Clip& clip : parts.clips) clip.file = std::filesystem::path(clip.file).filename().string();
    return parts;
}

}  // namespace

std::vector<std::size_t> packed_clip_sizes(const Project& project, const BakeProgress& progress) {
    std::vector<std::size_t> sizes;
    if (project.library) {
        for (const Bytes& clip : compress_clips(project, default_precision, progress)) sizes.push_back(clip.size());
        return sizes;
    }
    const PackFile pack(project.path);
    sizes.resize(parts_of(pack.character()).clips.size());
    for (std::size_t clip = 0; clip < sizes.size(); ++clip) sizes[clip] = pack.stored_size(clip);
    return sizes;
}

std::size_t bake_project(const Project& project, const std::filesystem::path& path, float precision,
                         const BakeProgress& progress) {
    if (!project.library) throw Error(project.path.string() + ": it is a pack already; bake from its sources");
    if (!is_pack(path)) throw Error(path.string() + ": a pack's name must end in .sinew");
    if (!(precision > 0.0f && std::isfinite(precision))) throw Error("the precision must be a length above 0");

    const CharacterParts parts = without_folders(parts_of(project.character));
    try {
        validate(parts);
    } catch (const Error& error) {
        throw Error(path.string() + ": this character cannot be packed: " + error.what());
    }
    std::vector<PackedRole> roles;
    roles.reserve(project.document.roles.size());
    for (const RoleSpec& role : project.document.roles) roles.push_back({role.name, role.clip});
    const Bytes bytes = encode_pack(parts, std::move(roles), compress_clips(project, precision, progress));
    write_file_atomically(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return bytes.size();
}

void bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output, float precision) {
    bake_project(open_project(inputs), output, precision);
}

}  // namespace sinew
