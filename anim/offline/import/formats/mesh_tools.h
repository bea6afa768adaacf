#pragma once

#include <cstddef>

#include "import/source_rig.h"

namespace sinew {

/// About how many triangles share a vertex: how many times over a file may store each before they are merged.
constexpr std::size_t corners_per_vertex = 6;

/// Throws Error if `count` is past the limit.
void check_vertex_count(std::size_t count);

struct VertexWeight {
    std::uint32_t vertex = 0;
    Influence influence;
};

/// Gives each vertex its four largest weights, scaled to sum to 1. A vertex with none follows the mesh's holder.
void set_weights(SourceMesh& mesh, std::vector<VertexWeight> weights);

/// Drops triangles whose corners are not numbers, supplies missing normals and tangents, and merges vertices that are
/// the same in every way, weights and morphs included. Throws Error if too many are left.
void finish_meshes(SourceRig& rig);

}  // namespace sinew
