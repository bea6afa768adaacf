#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/track.h"
#include "sinew/clip.h"
#include "sinew/model.h"
#include "sinew/post_spec.h"
#include "sinew/problem.h"

// One file's content, free of its format: a tree of nodes, meshes bound to them, and sparse keys.
namespace sinew {

/// What a node takes of its parent's scale. In every case the node's offset is scaled.
enum class Inherit { whole, after_rotation, compensated };

struct SourceNode {
    std::string name;  ///< Not always unique.
    int parent = -1;   ///< Earlier in the list.
    Transform rest;
    Inherit inherit = Inherit::whole;
    bool is_bone = false;
    bool is_equipment = false;  ///< A camera or a light.
    std::string human_bone;     ///< Its place in a VRM file's humanoid map, such as "leftUpperLeg".
    bool is_hidden = false;     ///< So are the meshes under it.
    int detail = -1;            ///< The level that it stands for in a group of levels of detail.
};

struct SourceBone {
    int node = 0;
    Affine node_from_mesh;
};

struct Influence {
    int bone = 0;
    float weight = 0.0f;
};

/// A vertex that lost weights, with all that it had.
struct CrowdedVertex {
    std::uint32_t vertex = 0;
    std::vector<Influence> influences;  ///< Largest first.
};

struct SourceMesh {
    Mesh mesh;          ///< Its vertices' slots index `bones`, and its morphs' channels index `SourceRig::morphs`.
    SourceBone holder;  ///< The node that it hangs from.
    std::vector<SourceBone> bones;
    bool is_skinned = false;
    std::size_t unweighted_count = 0;
    std::vector<CrowdedVertex> crowded;
};

/// One float channel: a morph weight, shared by the meshes of a node, or a node's animated custom property.
struct SourceMorph {
    std::string name;
    int node = 0;
    int index = 0;  ///< Among the node's targets.
    float rest = 0.0f;
    bool is_property = false;
};

/// What a file may give a picture for. Several of these go into one of a `Material`'s maps.
enum class MapUse { colour, opacity, normal, bump, surface, roughness, gloss, metalness, occlusion, emission, shade };

struct SourceMap {
    MapUse use = MapUse::colour;
    Texture picture;       ///< Named as in the file, with bytes only if it is embedded.
    int uv_set = 0;        ///< Among the file's.
    TextureMap placement;  ///< On that set, until the meshes are converted; then on theirs. It has no texture.
};

struct SourceMaterial {
    Material material;
    std::vector<SourceMap> maps;
    bool maps_replace_factors = false;  ///< In glTF they multiply.

    /// Null if there is none.
    [[nodiscard]] const SourceMap* find(MapUse use) const noexcept;
};

struct TransformTracks {
    Track<glm::vec3> translation;
    Track<glm::quat> rotation;
    Track<glm::vec3> scale;

    [[nodiscard]] bool moves() const noexcept { return translation.moves() || rotation.moves() || scale.moves(); }

    /// `slack` is as for a track.
    [[nodiscard]] Transform at(double time, double slack = 0.0) const noexcept {
        return {translation.at(time, slack), rotation.at(time, slack), scale.at(time, slack)};
    }
};

/// A node's whole local transform.
struct NodeMotion {
    int node = 0;
    TransformTracks tracks;
};

struct MorphMotion {
    int morph = 0;
    Track<float> weight;
};

/// A named run of a take's frames.
struct ClipPart {
    std::string name;
    double first_frame = 0.0;
    double last_frame = 0.0;
};

struct SourceClip {
    std::string name;
    bool name_is_arbitrary = false;
    double start = 0.0;  ///< On its tracks' clock.
    double duration = 0.0;
    double frame_rate = 0.0;  ///< 0 if the format has none.
    std::vector<NodeMotion> nodes;
    std::vector<MorphMotion> morphs;
    std::vector<ClipEvent> events;  ///< On its tracks' clock.
    std::vector<ClipPart> parts;    ///< From a Unity .meta file.

    /// Where the tracks were sampled from curves: the times of the curves' own keys, ascending.
    std::vector<double> curve_keys;
    bool has_baked_curve = false;   ///< One of them has a key on most frames.
    bool jumps = false;             ///< Some track has a step among other kinds of key.
    bool keeps_outer_keys = false;  ///< Its tracks may run on past its ends with motion that is in no other clip.

    /// Set, in place of tracks, when the reader saw that the clip is past a limit. It says which.
    std::string refusal;

    /// Starts the clip at its first key and ends it at its last.
    void fit_to_keys();
};

/// Calls `visit(track, node)` for each track of a clip. A morph's node is -1.
template <class Clip, class Visit>
void for_each_track(Clip& clip, Visit&& visit) {
    for (auto& motion : clip.nodes) {
        visit(motion.tracks.translation, motion.node);
        visit(motion.tracks.rotation, motion.node);
        visit(motion.tracks.scale, motion.node);
    }
    for (auto& motion : clip.morphs) visit(motion.weight, -1);
}

/// A joint of a spring, with VRM's settings.
struct SourceSpringJoint {
    int node = 0;
    float stiffness = 1.0f;
    float drag = 0.5f;
    float radius = 0.0f;
    glm::vec3 gravity{0.0f};
};

struct SourceSpring {
    std::vector<SourceSpringJoint> joints;
    std::vector<int> colliders;
    int centre = -1;
    float tip_length = 0.0f;  ///< Above 0, the last joint swings too, and points on from its parent.
};

struct SourceCollider {
    int node = 0;
    glm::vec3 start{0.0f};
    glm::vec3 axis{0.0f};
    float radius = 0.0f;
    bool is_plane = false;
    bool keeps_inside = false;
};

struct SourceConstraint {
    int node = 0;
    int source = 0;
    ConstraintKind kind = ConstraintKind::rotation;
    glm::vec3 axis{1.0f, 0.0f, 0.0f};
    float weight = 1.0f;
};

/// What a VRM file says should swing or follow. Its vectors are in the file's own space, with the nodes at rest.
struct SourceSecondary {
    std::vector<SourceSpring> springs;
    std::vector<SourceCollider> colliders;
    std::vector<SourceConstraint> constraints;
};

struct SourceRig {
    std::string file;
    std::vector<SourceNode> nodes;
    std::vector<SourceMesh> meshes;
    std::vector<SourceMorph> morphs;
    std::vector<SourceMaterial> materials;
    std::vector<SourceClip> clips;
    SourceSecondary secondary;

    Affine world_from_file;  ///< The change of basis that has been applied.
    bool unit_is_known = true;
    std::optional<std::string> exported_from;  ///< For one of Sinew's exports: its model file's name, if it says.
    std::string copyright;
    std::vector<std::string> dependencies;
    std::vector<Problem> problems;

    void report(Severity severity, std::string message, std::string clip = {}, std::string joint = {});

    /// Gives its index. Throws Error past the limit.
    int add_morph(SourceMorph morph);

    /// Sets a node's rest transform, with a warning if `matrix` has a shear, which a transform cannot hold.
    void set_rest(int node, const Affine& matrix);
};

/// Why a clip of this size cannot be loaded; empty if it can.
[[nodiscard]] std::string clip_refusal(double seconds, std::size_t frames, std::size_t joints,
                                       std::size_t channels = 0);

/// As `decompose`, but a mirror negates all three scales, and so stays uniform if it can.
[[nodiscard]] Transform split_matrix(const Affine& matrix) noexcept;

/// Exact unless `outer` scales unevenly and `inner` rotates.
[[nodiscard]] Transform concatenate(const Transform& outer, const Transform& inner) noexcept;

/// Within a tenth of a percent.
[[nodiscard]] bool is_uniform(const glm::vec3& scale) noexcept;

/// Finite, and not flat: it has an inverse.
[[nodiscard]] bool is_invertible(const Affine& matrix) noexcept;

}  // namespace sinew
