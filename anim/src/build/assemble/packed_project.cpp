#include "build/assemble/packed_project.h"

#include <algorithm>
#include <cmath>

#include "build/assemble/default_graph.h"
#include "build/assemble/roles.h"
#include "data/limits.h"
#include "import/text.h"
#include "pack/pack_file.h"
#include "pose/clip_samples.h"

namespace sinew {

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
    return {.document = std::move(document), .path = path, .character = pack.character()};
}

Project rebuild_packed_project(const Project& project, Assembly assembly) {
    Document& document = assembly.document;
    if (document != Document{.roles = document.roles, .graph = document.graph, .post = document.post}) {
        throw Error(project.path.string() +
                    ": a pack's space, body and clips are fixed; change them in its "
                    "character file, and bake again");
    }
    try {
        CharacterParts parts = parts_of(project.character);
        check_roles(document, parts.clips);
        if (assembly.wants_default_graph || lacks_base_layer(document.graph)) {
            install_base_layer(default_graph({document, parts.clips, parts.body, nullptr}), document.graph);
        }
        parts.graph = document.graph;
        parts.post = document.post;
        return {.document = std::move(document), .path = project.path, .character = make_character(std::move(parts))};
    } catch (const SpecError& error) {
        throw_located(project.path, error);
    }
}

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

}  // namespace sinew
