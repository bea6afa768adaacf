#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "sources/sources.h"
#include "tests/support/temp_folder.h"

// Small model files, written as text, and plain ways to look at what loads.
namespace sinew::test {

/// Builds a glTF file. Arguments that are strings are JSON.
class GltfSample {
public:
    /// Each gives the index of what it added.
    int node(const std::string& json);
    int floats(const std::vector<float>& numbers, const std::string& type);
    int joints(const std::vector<std::uint16_t>& numbers);

    /// Bytes that stand for 0 to 1.
    int unit_bytes(const std::vector<std::uint8_t>& numbers, const std::string& type);

    /// A mesh of the triangle (1,2,3), (2,2,3), (1,3,3), with more members for its attributes and its primitive.
    int triangle(const std::string& attributes = "", const std::string& primitive = "");

    /// Attributes that bind a triangle wholly to a skin's first joint.
    std::string bound_to_first_joint();

    void add(const std::string& list, const std::string& json);

    /// Adds a track to the clip of that name.
    void animate(const std::string& clip, int node, const std::string& path, const std::vector<float>& times,
                 const std::vector<float>& values, const std::string& interpolation = "LINEAR");

    [[nodiscard]] std::string glb() const;

    /// For a .gltf file whose `buffer` lies at `uri`.
    [[nodiscard]] std::string text(const std::string& uri) const;

    std::string buffer;

private:
    int count(const std::string& list) const;
    int accessor(const void* bytes, std::size_t size, int component_type, std::size_t elements, const std::string& type,
                 bool is_normalised = false);

    std::vector<std::pair<std::string, std::string>> entries_;
};

/// Builds an ASCII FBX file in centimetres, at 30 frames a second, with one take.
class FbxSample {
public:
    /// `properties` are lines from `vector` and `option`. Gives the node's id; 0 is the scene.
    int node(const std::string& name, int parent, const std::string& properties = "");
    [[nodiscard]] static std::string vector(const std::string& name, const glm::vec3& value);
    [[nodiscard]] static std::string option(const std::string& name, int value);

    /// `axes` are those that get a curve.
    void animate(int node, const std::string& property, const std::vector<double>& seconds,
                 const std::vector<glm::vec3>& values, const std::string& axes = "XYZ");

    /// Adds a layer to the take, which gets the curves that follow.
    void start_layer(const std::string& properties = "");

    /// Gives every key of the curves that follow these flags and slopes, in centimetres a second.
    void set_tangents(std::uint32_t flags, float slope_out = 0.0f, float next_slope_in = 0.0f,
                      std::uint32_t handle_lengths = 0);

    /// Binds a triangle wholly to `joint`, and gives the skin's id.
    int skin(int geometry, int joint, const std::string& more_records = "");

    /// Adds an object from its record's kind, its type and its contents, and gives its id.
    int object(const std::string& kind, const std::string& type, const std::string& records, int owner);

    /// Gives the node the triangle (0,0,0), (100,0,0), (0,100,0), and gives its geometry's id.
    int triangle(int node, const std::string& more_records = "");

    /// Gives the node a material with these image files.
    void material(int node, const std::string& colour_map, const std::string& opacity_map = "");

    /// A blend shape with no normals that lifts the first vertex by a metre over the first second.
    /// With a `still_percent` it has no keys.
    /// Gives its channel's id.
    int lifting_shape(int geometry, const std::string& name, std::optional<int> still_percent = {},
                      const std::string& channel_records = "");

    [[nodiscard]] std::string text(double start = 0.0, double stop = 2.0) const;

    std::string settings;
    std::string curve_records;  ///< Go into each curve that follows.

private:
    void curve(int curve_node, const std::string& axis, const std::vector<double>& seconds,
               const std::vector<float>& values);
    void connect(int from, int to, const std::string& property = "");

    std::string objects_;
    std::string connections_;
    int last_id_ = 10;
    int layer_ = 2;
};

/// A Z-up Collada file in decimetres. `Hips`, at a height of 1 m, rises 1 m from 0.5 s to 2.5 s, and `Hand` goes
/// from 1 m to 2 m along X in an animation element of its own, which ends at 1.5 s.
[[nodiscard]] std::string collada_sample();

/// A chain of joints, each `offset` from the last, whose root moves 1 along X a frame, for 3 frames.
[[nodiscard]] std::string bvh_sample(const std::vector<std::string>& names, const std::string& offset = "0 1 0",
                                     const std::string& frame_time = "0.5");

/// The bytes of a PNG file of one colour.
[[nodiscard]] std::string png_sample(std::uint8_t grey, int width = 2, int height = 2);

[[nodiscard]] Sources load(const std::vector<std::filesystem::path>& paths, const SpaceOverrides& space = {});

/// In the last clip, or at rest if there is none.
[[nodiscard]] glm::vec3 joint_at(const Sources& sources, const std::string& joint, float time);
[[nodiscard]] std::vector<glm::vec3> vertices_at(const Sources& sources, float time);

/// A fixture with a folder to write samples to.
class Import : public testing::Test {
protected:
    Sources load_one(const std::string& name, const std::string& bytes, const SpaceOverrides& space = {}) {
        return load({folder.write(name, bytes)}, space);
    }

    TempFolder folder;
    GltfSample gltf;
    FbxSample fbx;
};

/// `text` with the first `part` replaced. Throws if there is none.
[[nodiscard]] inline std::string replaced(std::string text, const std::string& part, const std::string& by) {
    return text.replace(text.find(part), part.size(), by);
}

/// A line for each.
[[nodiscard]] std::string told(const std::vector<Problem>& problems);

}  // namespace sinew::test
