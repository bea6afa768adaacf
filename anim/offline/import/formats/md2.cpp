#include <cstring>
#include <filesystem>

#include <fmt/core.h>

#include "import/assimp/convert.h"
#include "import/formats/formats.h"
#include "import/text.h"
#include "sinew/error.h"
#include "sinew/limits.h"

// Per-vertex keyframes: each frame becomes a morph target, and a clip fades from one to the next.
namespace sinew {
namespace {

constexpr double frame_rate = 10.0;  // The format stores none; this is Quake II's.

/// Assimp gives neither the frames' names nor their number.
std::vector<std::string> frame_names(std::string_view bytes) {
    constexpr std::size_t name_offset = 24;
    constexpr std::size_t name_length = 16;
    std::array<std::uint32_t, 17> header{};
    if (bytes.size() < sizeof header || !bytes.starts_with("IDP2"))
        throw Error("it is not an MD2 file, or is cut short");
    std::memcpy(header.data(), bytes.data(), sizeof header);
    const std::size_t frame_size = header[4];
    const std::size_t count = header[10];
    const std::size_t first = header[14];
    if (count > limits::morph_targets) {
        throw Error(fmt::format("it has {} frames, and the limit is {} morph targets", count, limits::morph_targets));
    }
    if (frame_size < name_offset + name_length || first + count * frame_size > bytes.size()) {
        throw Error("it is cut short: its frames run past the end of the file");
    }
    std::vector<std::string> names;
    names.reserve(count);
    for (std::size_t frame = 0; frame < count; ++frame) {
        const std::string_view name = bytes.substr(first + frame * frame_size + name_offset, name_length);
        names.push_back(to_text(name.substr(0, name.find('\0'))));
    }
    return names;
}

/// "run3" is of the clip run, and "pain204" of pain2.
std::string clip_of(const std::string& frame) {
    const std::size_t digits = frame.find_last_not_of("0123456789") + 1;
    const bool has_series = frame.size() - digits == 3 && frame[digits] != '0';
    std::string name = frame.substr(0, digits + (has_series ? 1 : 0));
    while (name.ends_with('_') || name.ends_with(' ') || name.ends_with('.')) name.pop_back();
    return name;
}

SourceClip clip_between(int first, int end, std::string name) {
    SourceClip clip{.name = std::move(name), .duration = (end - first - 1) / frame_rate, .frame_rate = frame_rate};
    for (int shown = first; shown < end; ++shown) {
        MorphMotion motion{shown};
        for (int frame = first; frame < end; ++frame) {
            motion.weight.add((frame - first) / frame_rate, frame == shown ? 1.0f : 0.0f);
        }
        clip.morphs.push_back(std::move(motion));
    }
    return clip;
}

MorphTarget frame_target(const Mesh& base, const aiMesh& frame, int channel) {
    MorphTarget target{.channel = channel};
    for (std::uint32_t index = 0; index < base.vertices.size() && index < frame.mNumVertices; ++index) {
        const Vertex& vertex = base.vertices[index];
        const MorphOffset offset{index, to_glm(frame.mVertices[index]) - vertex.position,
                                 to_glm(frame.mNormals[index]) - vertex.normal};
        if (offset.position != glm::vec3(0.0f) || offset.normal != glm::vec3(0.0f)) target.offsets.push_back(offset);
    }
    return target;
}

/// Most files name no skin, and keep one beside them: under their own name, or any name if the folder is theirs.
std::string skin_beside(const std::filesystem::path& file) {
    std::vector<std::string> pictures;
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::absolute(file).parent_path(), ignored)) {
        // A Quake II player has a portrait, NAME_i, for each skin.
        if (is_picture_file(entry.path()) && !entry.path().stem().string().ends_with("_i"))
            pictures.push_back(entry.path().filename().string());
    }
    std::ranges::sort(pictures);
    const std::string stem = lower_case(file.stem().string());
    const auto own = std::ranges::find_if(pictures, [&](const std::string& name) {
        const std::string lower = lower_case(name);
        return stem == "tris" ? !lower.starts_with("weapon") && !lower.starts_with("w_") : lower.starts_with(stem);
    });
    return own == pictures.end() ? "" : to_text(*own);
}

}  // namespace

FileSpace read_md2(std::string bytes, SourceRig& rig) {
    const std::vector<std::string> names = frame_names(bytes);
    SceneReader reader(std::move(bytes), ".md2", rig);
    const aiScene& first_frame = reader.read();
    convert_meshes(first_frame, NodeTree(first_frame, false, rig), {}, rig);
    if (rig.meshes.empty()) throw Error("it holds no triangles");
    rig.nodes.front().name = to_text(std::filesystem::path(rig.file).stem().string());
    rig.nodes.front().rest = {};
    std::vector<SourceMap>& skins = rig.materials.front().maps;
    if (!skins.empty() && skins.front().picture.name.starts_with('$'))
        skins.front().picture.name = skin_beside(rig.file);
    std::erase_if(skins, [](const SourceMap& skin) { return skin.picture.name.empty(); });

    Mesh& mesh = rig.meshes.front().mesh;
    const auto count = static_cast<int>(names.size());
    for (int frame = 0, clip_start = 0; frame < count; ++frame) {
        rig.morphs.push_back({names[frame], 0, frame});
        mesh.morphs.push_back(frame_target(mesh, *reader.read(frame).mMeshes[0], frame));
        if (frame + 1 < count && clip_of(names[frame + 1]) == clip_of(names[frame])) continue;
        rig.clips.push_back(clip_between(clip_start, frame + 1, clip_of(names[frame])));
        clip_start = frame + 1;
    }
    return {.up = forward_axis, .unit = std::nullopt};
}

}  // namespace sinew
