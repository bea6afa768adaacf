"""The finished mesh, as plain arrays."""
from dataclasses import dataclass

import numpy as np

from maths import Array, unit


@dataclass(frozen=True)
class Skin:
    positions: Array  # Per vertex.
    triangles: Array  # Vertex indices.
    uvs: Array  # Per triangle corner. The two halves of the body share their texels.
    weights: Array  # Per vertex and joint, with at most four above zero.

    @property
    def normals(self) -> Array:
        a, b, c = self.positions[self.triangles.T]
        sums = np.zeros_like(self.positions)
        np.add.at(sums, self.triangles, np.cross(b - a, c - a)[:, None])
        return unit(sums)


def neighbour_mean(values: Array, faces: Array) -> Array:
    """For each vertex, the mean value of those that share an edge with it."""
    starts, ends = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    starts, ends = np.concatenate([starts, ends]), np.concatenate([ends, starts])
    sums = np.column_stack([np.bincount(starts, column[ends]) for column in values.T])
    return np.asarray(sums / np.bincount(starts)[:, None])
