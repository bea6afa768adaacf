#include "project/bake.h"

#include <cmath>
#include <mutex>
#include <utility>

#include "anim/platform/parallel.h"
#include "compress/compress.h"
#include "core/failure.h"
#include "pack/pack_file.h"
#include "project/queries.h"
#include "sinew/build.h"
#include "sinew/files.h"
#include "sources/pictures.h"

namespace sinew {
namespace {

using ClipOf = std::function<RawClip(int clip)>;

std::vector<Bytes> compress_clips(const Project& project, const ClipOf& raw, float precision,
                                  const BakeProgress& progress) {
    const Description& description = project.character.description();
    std::vector<Bytes> samples(description.clips.size());
    std::vector<float> shares(samples.size());
    float seconds = 0.0f;
    for (const Clip& clip : description.clips) seconds += 1.0f + clip.duration;
    std::mutex reporting;
    float done = 0.0f;
    for_each_in_parallel(samples.size(), [&](std::size_t index) {
        const Clip& clip = description.clips[index];
        const auto report = [&](float share) {
            const std::scoped_lock lock(reporting);
            share = std::max(share, shares[index]);
            done += (share - std::exchange(shares[index], share)) * (1.0f + clip.duration) / seconds;
            if (progress) progress(std::min(done, 1.0f), clip.name);
        };
        samples[index] = compress_clip(raw(static_cast<int>(index)), description.skeleton, *description.model,
                                       precision, clip.is_additive(), report);
        report(1.0f);
    });
    return samples;
}

/// Stretches from all through a long clip, end to end.
RawClip excerpt_of(RawClip clip) {
    constexpr int stretches = 8;
    if (clip.duration <= longest_measured_clip) return clip;
    const int length = std::max(static_cast<int>(longest_measured_clip / clip.time_of(stretches)), 1);
    if (stretches * length >= clip.frame_count) return clip;
    for (int frame = 0; frame < stretches * length; ++frame) {
        const int source = frame / length * (clip.frame_count / stretches) + frame % length;
        if (source == frame) continue;
        std::ranges::copy(clip.pose(source), clip.pose(frame).begin());
        std::ranges::copy(clip.channels(source), clip.channels(frame).begin());
    }
    clip.duration = clip.time_of(stretches * length - 1);
    clip.frame_count = stretches * length;
    clip.transforms.resize(std::size_t(clip.frame_count) * clip.joint_count);
    clip.channel_values.resize(std::size_t(clip.frame_count) * clip.channel_count);
    return clip;
}

/// A pack keeps files' names but not the folders they were in, and no picture as bare pixels.
Description as_shipped(Description description) {
    const auto model = std::make_shared<Model>(*description.model);
    for_each_in_parallel(model->textures.size(), [&](std::size_t index) {
        model->textures[index] = encoded(std::move(model->textures[index]));
    });
    description.model = model;
    for (Clip& clip : description.clips) clip.file = std::filesystem::path(clip.file).filename().string();
    return description;
}

}  // namespace

std::vector<std::size_t> packed_clip_sizes(const Project& project, const BakeProgress& progress) {
    std::vector<std::size_t> sizes;
    if (project.sources) {
        std::vector<double> scales(project.character.description().clips.size(), 1.0);
        const auto excerpt = [&](int clip) {
            RawClip raw = excerpt_of(raw_clip(project, clip));
            if (raw.duration > 0.0f) scales[clip] = project.character.description().clips[clip].duration / raw.duration;
            return raw;
        };
        for (const Bytes& clip : compress_clips(project, excerpt, default_precision, progress))
            sizes.push_back(std::lround(static_cast<double>(clip.size()) * scales[sizes.size()]));
        return sizes;
    }
    const PackFile pack = value_or_raise(PackFile::open(pack_in_file(project.path)));
    sizes.resize(pack.character().description().clips.size());
    for (std::size_t clip = 0; clip < sizes.size(); ++clip) sizes[clip] = pack.stored_size(clip);
    return sizes;
}

std::size_t bake_project(const Project& project, const std::filesystem::path& path, float precision,
                         const BakeProgress& progress) {
    if (!project.sources) throw Error(project.path.string() + ": it is a pack already; bake from its sources");
    if (!is_pack(path)) throw Error(path.string() + ": a pack's name must end in .sinew");
    if (!(precision > 0.0f && std::isfinite(precision))) throw Error("the precision must be a length above 0");
    require_whole(project);

    const Description description = as_shipped(project.character.description());
    const auto whole = [&project](int clip) { return raw_clip(project, clip); };
    const Bytes bytes = encode_pack(description, compress_clips(project, whole, precision, progress));
    write_file_atomically(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return bytes.size();
}

void bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output, float precision) {
    bake_project(open_project(inputs), output, precision);
}

Result<std::size_t> try_bake_pack(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                                  float precision) noexcept {
    return attempt([&] { return Result<std::size_t>{bake_project(open_project(inputs), output, precision)}; });
}

}  // namespace sinew
