#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat3x3.hpp>

#include "import/space.h"
#include "sinew/clip.h"
#include "sinew/decision.h"
#include "sinew/error.h"
#include "sinew/model.h"
#include "sinew/post_spec.h"
#include "sinew/problem.h"
#include "sinew/setup_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

/// Who says that +Y is up.
enum class UpSource { nobody, file, user };

/// What a file says of its rig, beside the joints.
struct RigNotes {
    UpSource up = UpSource::file;
    BodySpec humanoid;  ///< From a VRM file's map; else empty.
};

/// A vertex with more than four weights. Its mesh has the four largest.
struct FullWeights {
    int mesh = 0;
    std::uint32_t vertex = 0;
    std::vector<std::pair<std::uint16_t, float>> slots;  ///< With their weights, which sum to 1; largest first.
};

/// What a file says of a mesh, beside its shape.
struct MeshNote {
    std::string name;  ///< Its node's, as the artist saw it. A node has a mesh for each of its materials.
    bool is_skinned = false;
    bool is_hidden = false;
    int first_detail = 0;  ///< The levels of detail at which it shows.
    int last_detail = std::numeric_limits<int>::max();
};

/// A clip as authored: root motion left in, and no turning, grounding or rescaling.
struct ImportedClip {
    std::string name;  ///< Unique among the sources.
    std::string name_in_file;
    std::filesystem::path file;

    /// On `own_skeleton` if there is one, and else on the model's.
    RawClip raw;

    /// Set when the clip was made for another skeleton. Clips of one file share it.
    std::shared_ptr<const Skeleton> own_skeleton;

    /// The joints that the clip animates, under its file's names, split by whether the model has them.
    std::vector<std::string> matched_joints;
    std::vector<std::string> unmatched_joints;

    /// An FBX take's range may be stale. If motion runs on past it, this has all of it, and the clip starts
    /// `start_in_all_keys` seconds in.
    std::optional<RawClip> all_keys;
    float start_in_all_keys = 0.0f;

    std::vector<ClipEvent> events;  ///< In time order.

    bool is_split = false;    ///< It is a long take, whose parts are clips too.
    RigNotes own_notes;       ///< Of its file.
    float frame_rate = 0.0f;  ///< Its file's; 0 if the format has none.

    [[nodiscard]] bool needs_retargeting() const noexcept { return own_skeleton != nullptr; }
};

/// One rig and every clip that came with it, in metres, right-handed and +Y up, but otherwise as in the files.
struct Sources {
    std::filesystem::path model_file;                 ///< The one that gave the skeleton.
    std::vector<std::filesystem::path> files;         ///< The model and clip files that loaded, in order.
    std::vector<std::filesystem::path> dependencies;  ///< Buffers and textures that those refer to.

    /// Sorted by depth. It holds the bones, what is animated or carries a mesh, and their ancestors, so it may have
    /// several roots. Names are unique. Its channels are the morph weights.
    Skeleton skeleton;
    std::shared_ptr<const Model> model;  ///< Never null.
    bool unit_is_known = true;           ///< False when the model file's format has no unit, as BVH has none.

    std::vector<ImportedClip> clips;  ///< In the order of their files.
    std::vector<Problem> problems;    ///< A file that was skipped is an error here.

    RigNotes notes;
    /// From a VRM file, along the axes of `skeleton` at rest.
    SpringsSpec springs;
    std::vector<ConstraintSpec> constraints;
    glm::mat3 file_from_world{1.0f};  ///< For directions in the model's file.
    std::vector<FullWeights> full_weights;
    std::vector<MeshNote> mesh_notes;  ///< By mesh. `model` has them all, hidden or not.
    std::vector<std::string> missing_textures;

    // These name files as a character file's `model` does. All are empty unless several files have meshes.
    std::vector<std::string> model_names;
    std::vector<std::string> other_models;  ///< The likeliest first.
    std::optional<Decision> model_decision;
};

struct LoadOptions {
    SpaceOverrides space;

    /// Told the share that is done and the file in hand. Called from any thread, but one at a time.
    std::function<void(float done, const std::string& file)> progress;

    /// When another thread sets it, loading soon throws LoadCancelled.
    const std::atomic<bool>* cancel = nullptr;

    std::vector<std::pair<std::string, SpaceOverrides>> source_spaces;  ///< By the end of a file's path.
    std::vector<std::string> model;  ///< The files that give the meshes, likewise; empty to choose them.
    bool keeps_order = false;        ///< With no `model`, the first character is it, and every file gives clips.
    std::map<std::string, std::filesystem::path> textures;  ///< Files to use for the textures of these names.
};

class LoadCancelled : public Error {
public:
    LoadCancelled() : Error("loading was cancelled") {}
};

/// Reads model files, clip files and folders. Any thread may call it. Throws Error if a file that `paths` names
/// cannot be loaded, or if nothing can; a bad file inside a folder is skipped.
[[nodiscard]] Sources load_sources(std::span<const std::filesystem::path> paths, const LoadOptions& options = {});

/// The index of the clip with this name, or with this name in its file, with or without an `Armature|` prefix.
/// The last file's wins. An empty name gives the last file's first clip. -1 if there is none.
[[nodiscard]] int find_clip(const Sources& sources, std::string_view name);

/// Whether a folder's file of this name would be loaded.
[[nodiscard]] bool is_model_file(const std::filesystem::path& path);

}  // namespace sinew
