#pragma once

#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "export/export_glb.h"

namespace sinew {

using GltfJson = nlohmann::json;

/// A glTF document and its one buffer, as they grow.
class GlbWriter {  // NOLINT(bugprone-exception-escape): a false alarm inside nlohmann::json.
public:
    enum class Use { other = 0, vertices = 34962, indices = 34963 };

    nlohmann::json json;

    /// Appends to one of the document's lists, and gives the index.
    std::size_t add(const char* list, nlohmann::json entry);

    std::size_t add_view(std::span<const std::byte> bytes, Use use = Use::other);

    /// `width` numbers make an element. Gives the accessor's index.
    std::size_t add_floats(std::span<const float> numbers, std::size_t width, Use use = Use::other);
    std::size_t add_integers(std::span<const std::uint16_t> numbers, std::size_t width, Use use);
    std::size_t add_integers(std::span<const std::uint32_t> numbers, std::size_t width, Use use);

    /// `count` vectors, all zero but those at `places`, which ascend.
    std::size_t add_sparse(std::span<const std::uint32_t> places, std::span<const float> vectors, std::size_t count);

    [[nodiscard]] std::string finish() &&;

private:
    std::size_t add_accessor(std::size_t view, int component_type, std::size_t count, std::size_t width);

    std::string buffer_;
};

/// Writes every material, in order, with its textures.
void write_materials(GlbWriter& writer, const Model& model);

/// Writes materials and meshes, with a node for each mesh that uses skin 0, and gives those nodes.
/// `skin_joints` has the skin's joint for each of the model's slots.
std::vector<std::size_t> write_meshes(GlbWriter& writer, const Skeleton& skeleton, const Model& model,
                                      std::span<const std::uint16_t> skin_joints);

/// Joints must be the first nodes, in order.
void write_clips(GlbWriter& writer, const Skeleton& skeleton, const Model& model,
                 std::span<const std::size_t> mesh_nodes, std::span<const NamedClip> clips);

}  // namespace sinew
