#include "sinew/project.h"

#include <algorithm>
#include <cmath>

#include "project/default_graph.h"
#include "project/resolve.h"
#include "sinew/limits.h"
#include "import/text.h"
#include "pack/pack_file.h"
#include "pose/clip_samples.h"

namespace sinew {
namespace {

/// At 60 samples a second.
RawClip decode_clip(const Description& description, int clip) {
    const PoseShape shape{description.skeleton.joint_count(), description.skeleton.channel_count()};
    const float duration = description.clips[clip].duration;
    const auto max_frames = static_cast<int>(limits::decoded_clip_bytes / (sizeof(Row) * std::max(shape.rows(), 1)));
    RawClip raw(description.skeleton, std::min(static_cast<int>(std::round(duration * 60.0f)) + 1, max_frames), duration);
    const ClipSamples* samples = description.clips[clip].samples->acquire();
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

std::vector<AnalysedClip> named_clips(const Description& description) {
    std::vector<AnalysedClip> clips;
    clips.reserve(description.clips.size());
    for (const Clip& clip : description.clips) {
        const float rate = description.graph.layers.empty() ? 0.0f : rate_in(description.graph.layers.front().root, clip.name);
        clips.push_back({.name = clip.name, .facts = {.natural_rate = rate > 0.0f ? rate : 1.0f}});
    }
    return clips;
}

/// The pack's clips as they are, as if a document with no settings had built them.
std::shared_ptr<const BuiltClips> as_built(const Description& description) {
    auto built = std::make_shared<BuiltClips>(BuiltClips{std::make_shared<Description>(description), description.skeleton});
    const std::vector<AnalysedClip> clips = named_clips(description);
    for (int index = 0; index < std::ssize(clips); ++index) {
        const ClipRecipe recipe{index, {CharacterFile().edit_clip(clips[index].name)}};
        built->clips.push_back(std::make_shared<BuiltClip>(BuiltClip{recipe, description.clips[index], clips[index].facts}));
    }
    return built;
}

bool needs_sources(const CharacterFile& document) {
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
            [this, &description = *built.packed](int clip, const MotionSpec&) {
                return PreparedClip{description.clips[clip], decode_clip(description, clip), clips[clip].facts};
            }} {}

bool is_pack(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".sinew";
}

Project open_packed_project(const std::filesystem::path& path) {
    PackFile pack(path);
    pack.load_all_clips();
    const Description& description = pack.character().description();
    CharacterFile document{.graph = description.graph, .post = description.post};
    for (const PackedRole& role : pack.roles()) {
        if (std::ranges::count(role_names(), role.name) > 0) document.set_role(role.name, role.clip);
    }
    return {
        .document = std::move(document), .path = path, .character = pack.character(), .built_clips = as_built(description)};
}

Project rebuild_packed_project(const Project& project, Assembly assembly) {
    CharacterFile& document = assembly.document;
    if (needs_sources(document)) {
        throw Error(project.path.string() +
                    ": a pack's space and body, and its clips' ranges, loops, steps and speeds, "
                    "are fixed; change them in its character file, and bake again");
    }
    try {
        std::shared_ptr<const BuiltClips> built = project.built_clips;
        if (document.clips != project.resolved.clips)
            built = build_clips(PackedStock(*built).stock, document, built.get(), nullptr);
        Description description{built->skeleton, built->packed->model, built->packed->body};
        for (const auto& clip : built->clips) description.clips.push_back(clip->clip);
        check_roles(document, description.clips);
        if (assembly.wants_default_graph || lacks_base_layer(document.graph)) {
            install_base_layer(default_graph({document, description.clips, description.body, *built}), document.graph);
        }
        description.graph = document.graph;
        description.post = document.post;
        return {.document = std::move(document),
                .path = project.path,
                .character = make_character(std::move(description)),
                .built_clips = built};
    } catch (const SpecError& error) {
        throw_located(project.path, error);
    }
}

}  // namespace sinew
