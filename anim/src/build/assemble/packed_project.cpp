#include "build/assemble/packed_project.h"

#include <algorithm>
#include <cmath>

#include "build/assemble/default_graph.h"
#include "build/assemble/document_roles.h"
#include "data/limits.h"
#include "import/text.h"
#include "pack/pack_file.h"
#include "pose/clip_samples.h"

namespace sinew {
namespace {

/// At 60 samples a second.
RawClip decode_clip(const CharacterParts& parts, int clip) {
    const PoseShape shape{parts.skeleton.joint_count(), parts.skeleton.channel_count()};
    const float duration = parts.clips[clip].duration;
    const auto most_frames = static_cast<int>(limits::decoded_clip_bytes / (sizeof(Row) * std::max(shape.rows(), 1)));
    RawClip raw(parts.skeleton, std::min(static_cast<int>(std::round(duration * 60.0f)) + 1, most_frames), duration);
    const ClipSamples* samples = parts.clips[clip].samples->acquire();
    std::vector<Row> pose(shape.rows());
    for (int frame = 0; samples != nullptr && frame < raw.frame_count; ++frame) {
        samples->sample(raw.time_of(frame), pose.data());
        for (int joint = 0; joint < shape.joints; ++joint) raw.pose(frame)[joint] = get_joint(pose.data(), joint);
        std::copy_n(channels_of(pose.data(), shape), shape.channels, raw.channels(frame).begin());
    }
    return raw;
}

/// The rate of the first node that plays `clip` forwards at a constant one, or 0.
float rate_in(const NodeSpec& node, const std::string& clip) noexcept {
    if (node.clip == clip && node.rate.parameter.empty() && node.rate.value > 0.0f) return node.rate.value;
    for (const NodeSpec& child : node.children) {
        if (const float rate = rate_in(child, clip); rate > 0.0f) return rate;
    }
    return 0.0f;
}

std::vector<StudiedClip> named_clips(const CharacterParts& parts) {
    std::vector<StudiedClip> clips;
    clips.reserve(parts.clips.size());
    for (const Clip& clip : parts.clips) {
        const float rate = parts.graph.layers.empty() ? 0.0f : rate_in(parts.graph.layers.front().root, clip.name);
        clips.push_back({.name = clip.name, .facts = {.natural_rate = rate > 0.0f ? rate : 1.0f}});
    }
    return clips;
}

/// The pack's clips as they are, as if a document with no settings had built them.
std::shared_ptr<const BuiltClips> as_built(const CharacterParts& parts) {
    auto built = std::make_shared<BuiltClips>(BuiltClips{std::make_shared<CharacterParts>(parts), parts.skeleton});
    const std::vector<StudiedClip> clips = named_clips(parts);
    for (int index = 0; index < std::ssize(clips); ++index) {
        const ClipRecipe recipe{index, {Document().edit_clip(clips[index].name)}};
        built->clips.push_back(std::make_shared<BuiltClip>(BuiltClip{recipe, parts.clips[index], clips[index].facts}));
    }
    return built;
}

bool needs_sources(const Document& document) {
    const auto is_set_up = [](const ClipSpec& clip) {
        return clip.borrowed || static_cast<const MotionSpec&>(clip) != MotionSpec();
    };
    return !document.sources.empty() || document.space != SpaceSpec() || document.body != BodySpec() ||
           !document.retarget.empty() || std::ranges::any_of(document.clips, is_set_up);
}

}  // namespace

PackedStock::PackedStock(const BuiltClips& built)
    : clips(named_clips(*built.packed)),
      stock{built.packed->skeleton, built.packed->body, *built.packed->model, clips,
            [this, &parts = *built.packed](int clip, const MotionSpec&) {
                return PreparedClip{parts.clips[clip], decode_clip(parts, clip), clips[clip].facts};
            }} {}

bool is_pack(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".sinew";
}

Project open_packed_project(const std::filesystem::path& path) {
    PackFile pack(path);
    pack.load_all_clips();
    const CharacterParts& parts = parts_of(pack.character());
    Document document{.graph = parts.graph, .post = parts.post};
    for (const PackedRole& role : pack.roles()) {
        if (std::ranges::count(role_names(), role.name) > 0) document.set_role(role.name, role.clip);
    }
    return {
        .document = std::move(document), .path = path, .character = pack.character(), .built_clips = as_built(parts)};
}

Project rebuild_packed_project(const Project& project, Assembly assembly) {
    Document& document = assembly.document;
    if (needs_sources(document)) {
        throw Error(project.path.string() +
                    ": a pack's space and body, and its clips' ranges, loops, steps and speeds, "
                    "are fixed; change them in its character file, and bake again");
    }
    try {
        std::shared_ptr<const BuiltClips> built = project.built_clips;
        if (document.clips != project.document.clips)
            built = build_clips(PackedStock(*built).stock, document, built.get(), nullptr);
        CharacterParts parts{built->skeleton, built->packed->model, built->packed->body};
        for (const auto& clip : built->clips) parts.clips.push_back(clip->clip);
        check_roles(document, parts.clips);
        if (assembly.wants_default_graph || lacks_base_layer(document.graph)) {
            install_base_layer(default_graph({document, parts.clips, parts.body, *built}), document.graph);
        }
        parts.graph = document.graph;
        parts.post = document.post;
        return {.document = std::move(document),
                .path = project.path,
                .character = make_character(std::move(parts)),
                .built_clips = built};
    } catch (const SpecError& error) {
        throw_located(project.path, error);
    }
}

}  // namespace sinew
