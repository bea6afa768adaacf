#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sinew/graph_spec.h"
#include "sinew/post_spec.h"
#include "sinew/problem.h"
#include "sinew/setup_spec.h"

namespace sinew {

/// The newest version of the character file that this release reads, and the one it writes.
constexpr int character_file_version = 1;

enum class UpAxis { stated, x, y, z, minus_x, minus_y, minus_z };
constexpr auto enum_names(UpAxis) {
    return std::array{"auto", "x", "y", "z", "-x", "-y", "-z"};
}

struct SpaceSpec {
    UpAxis up = UpAxis::stated;
    std::optional<double> unit;
    bool left_handed = false;
    Origin origin;

    bool operator==(const SpaceSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("up", &SpaceSpec::up, "The sources' up axis, if they misstate it.");
        visit("unit", &SpaceSpec::unit, "The sources' unit in metres, if they misstate it.");
        visit("left_handed", &SpaceSpec::left_handed, "Mirrors sources that were saved left-handed.");
    }
};

/// Corrects one source. What it leaves unset is as `space` has it.
struct SourceSpaceSpec : SpaceSpec {
    std::string file;

    bool operator==(const SourceSpaceSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("file", &SourceSpaceSpec::file, "The source's name, or the end of its path.");
        SpaceSpec::fields(visit);
    }
};

struct SourceSpec {
    std::string path;  ///< With forward slashes. Relative to the character file, or absolute.
    Origin origin;

    bool operator==(const SourceSpec&) const = default;
};

struct RoleSpec {
    std::string name;  ///< One of `role_names`.
    std::string clip;  ///< Empty leaves the role unfilled.
    Origin origin;

    bool operator==(const RoleSpec&) const = default;
};

struct EventSpec {
    std::string name;
    float time = 0.0f;
    float duration = 0.0f;
    float value = 0.0f;
    Origin origin;

    bool operator==(const EventSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &EventSpec::name, "What the host receives.");
        visit("time", &EventSpec::time, "Seconds into the clip as it plays.");
        visit("duration", &EventSpec::duration, "Seconds for which its window stays open.");
        visit("value", &EventSpec::value, "A number that the host receives with it.");
    }
};

struct CurveSpec {
    std::string name;
    std::vector<glm::vec2> keys;
    Origin origin;

    bool operator==(const CurveSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &CurveSpec::name, "A new channel, which is 0 in other clips, or a morph target's.");
        visit("keys", &CurveSpec::keys, "Pairs of seconds and value, in time order, joined by straight lines.");
    }
};

struct LocatorKeySpec {
    float time = 0.0f;
    glm::vec3 position{0.0f};
    glm::vec3 rotation{0.0f};
    std::optional<glm::vec3> look_at;
    Origin origin;

    bool operator==(const LocatorKeySpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("time", &LocatorKeySpec::time, "Seconds into the clip as it plays.");
        visit("position", &LocatorKeySpec::position, "Metres from where the clip's root starts.");
        visit("rotation", &LocatorKeySpec::rotation, "Degrees about X, then Y, then Z.");
        visit("look_at", &LocatorKeySpec::look_at, "Aims its +Z at this point, in place of a rotation.");
    }
};

struct LocatorSpec {
    std::string name;
    std::string joint;
    std::vector<LocatorKeySpec> keys;
    Origin origin;

    bool operator==(const LocatorSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &LocatorSpec::name, "How the host asks for it.");
        visit("joint", &LocatorSpec::joint, "A joint to follow, in place of keys.");
        visit("keys", &LocatorSpec::keys, "In time order.");
    }
};

struct AdditiveSpec {
    std::string reference;
    float time = 0.0f;
    Origin origin;

    bool operator==(const AdditiveSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("reference", &AdditiveSpec::reference, "The clip whose pose is subtracted; by default this one.");
        visit("time", &AdditiveSpec::time, "Seconds into the reference at which that pose is taken.");
    }
};

/// Settings for a clip of the sources, or, with `from` or `borrowed`, a new clip. They apply in this order:
/// the `MotionSpec`, mirror, reverse, locators, additive, curves, events.
struct ClipSpec : MotionSpec {
    std::string name;
    std::string from;
    bool borrowed = false;
    bool mirror = false;
    bool reverse = false;
    std::optional<AdditiveSpec> additive;
    std::vector<EventSpec> events;
    std::vector<CurveSpec> curves;
    std::vector<LocatorSpec> locators;
    bool leave_out = false;

    bool operator==(const ClipSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &ClipSpec::name, "A clip of the sources, or the name of a new one.");
        visit("from", &ClipSpec::from, "The clip that a new one starts as, with that clip's settings.");
        visit("borrowed", &ClipSpec::borrowed, "Takes the clip from the default character, retargeted.");
        MotionSpec::fields(visit);
        visit("mirror", &ClipSpec::mirror, "Swaps left and right.");
        visit("reverse", &ClipSpec::reverse, "Runs from the end to the start.");
        visit("additive", &ClipSpec::additive, "Makes it a difference clip, for additive nodes and layers.");
        visit("events", &ClipSpec::events, "Named instants and windows.");
        visit("curves", &ClipSpec::curves, "Float channels, blended with the pose.");
        visit("locators", &ClipSpec::locators, "Named transforms that move with the clip.");
        visit("leave_out", &ClipSpec::leave_out,
              "Keeps it out of the character. Other clips may still be made from it.");
    }
};

struct TextureSpec {
    std::string name;
    SourceSpec file;
    Origin origin;

    bool operator==(const TextureSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("name", &TextureSpec::name, "A texture that the model names, without its folder.");
        visit("file", &TextureSpec::file, "The picture to use for it, relative to this file.");
    }
};

struct PropSpec {
    SourceSpec file;
    std::string point;
    glm::vec3 offset{0.0f};
    glm::vec3 rotation{0.0f};
    float scale = 1.0f;
    Origin origin;

    bool operator==(const PropSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("file", &PropSpec::file, "A model file, relative to this file.");
        visit("point", &PropSpec::point, "The attach point that carries it.");
        visit("offset", &PropSpec::offset, "Metres along the point's axes.");
        visit("rotation", &PropSpec::rotation, "Degrees about the point's X, then Y, then Z.");
        visit("scale", &PropSpec::scale, "Multiplies its size.");
    }
};

struct AppearanceSpec {
    std::vector<std::string> hide;
    std::vector<std::string> show;
    std::vector<std::string> hide_materials;
    int detail = 0;
    std::vector<TextureSpec> textures;
    std::vector<PropSpec> props;
    Origin origin;

    bool operator==(const AppearanceSpec&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("hide", &AppearanceSpec::hide, "Meshes not to draw.");
        visit("show", &AppearanceSpec::show, "Meshes to draw, though the file or set-up hides them.");
        visit("hide_materials", &AppearanceSpec::hide_materials, "Materials whose surfaces are not drawn.");
        visit("detail", &AppearanceSpec::detail, "Which of the file's levels of detail shows; 0 is the finest.");
        visit("textures", &AppearanceSpec::textures, "Pictures to use in place of those that the model names.");
        visit("props", &AppearanceSpec::props, "Other files' meshes, which become part of the model.");
    }
};

/// A character file in memory; link sinew::build for it. Whatever is left empty is detected.
struct CharacterFile {
    int version = character_file_version;
    std::vector<SourceSpec> sources;
    std::vector<std::string> model;
    SpaceSpec space;
    std::vector<SourceSpaceSpec> source_spaces;
    BodySpec body;
    std::vector<JointPairSpec> retarget;
    std::vector<RoleSpec> roles;
    std::vector<ClipSpec> clips;
    GraphSpec graph;
    PostSpec post;
    AppearanceSpec appearance;
    Origin origin;

    bool operator==(const CharacterFile&) const = default;
    template <class Visit>
    static void fields(Visit&& visit) {
        visit("version", &CharacterFile::version, "The version of this format.");
        visit("sources", &CharacterFile::sources,
              "Model files, clip files and folders, relative to this file. With none, the default character.");
        visit("model", &CharacterFile::model,
              "The sources that give the meshes, by name. The first gives the skeleton.");
        visit("space", &CharacterFile::space, "Corrections for sources that misstate their space.");
        visit("source_spaces", &CharacterFile::source_spaces, "The same, each for one source.");
        visit("body", &CharacterFile::body, "Which joint is which part of the body.");
        visit("retarget", &CharacterFile::retarget, "Corrections to how other skeletons' joints drive the model's.");
        visit("appearance", &CharacterFile::appearance, "Which meshes show, their textures, and props.");
        visit("roles", &CharacterFile::roles, "The clip that plays each part; null leaves a part unfilled.");
        visit("clips", &CharacterFile::clips, "Settings of clips, and clips made from others.");
        visit("graph", &CharacterFile::graph, "What plays. With no layers, it is built from the roles.");
        visit("post", &CharacterFile::post, "What is done to the blended pose.");
    }

    /// The role's clip; empty if it is unfilled.
    [[nodiscard]] std::string role(std::string_view name) const;
    void set_role(std::string_view name, std::string_view clip);

    /// Null if the clip has no settings.
    [[nodiscard]] const ClipSpec* find_clip(std::string_view name) const noexcept;

    /// The clip's settings, added if it has none. The reference lasts until the next is added.
    ClipSpec& edit_clip(std::string_view name);
};

/// Whether the name ends in `.json`, in any letter case.
[[nodiscard]] bool names_character_file(const std::filesystem::path& path);

/// Throws Error as "FILE:LINE: cause". Each unknown field adds a warning to `out_problems`, and is kept.
[[nodiscard]] CharacterFile parse_character_file(std::string_view text, const std::string& file,
                                                 std::vector<Problem>* out_problems = nullptr);
[[nodiscard]] CharacterFile read_character_file(const std::filesystem::path& path,
                                                std::vector<Problem>* out_problems = nullptr);

/// The file's text, with defaults left out. Parsing it gives an equal file.
[[nodiscard]] std::string format_character_file(const CharacterFile& document);

}  // namespace sinew
