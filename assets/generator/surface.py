"""Turns a distance field into a dense closed mesh, with lenses that give small parts more of the faces."""
from dataclasses import dataclass

import numpy as np

from fields import Field
from maths import Array, Y, Z, length, smoothstep, vec
from skeleton import ARM_AXES, from_arm


@dataclass(frozen=True)
class Lens:
    """Enlarges what lies beyond `origin` along `axis`. The wall of its cylinder must lie in empty space."""
    origin: Array
    axis: Array
    ramp: float
    zoom: float
    radius: float

    def shrink(self, points: Array) -> Array:
        along = (points - self.origin) @ self.axis
        outward: Array = points - self.origin - along[:, None] * self.axis
        stations = np.linspace(0.0, 1.0, 1001)
        scales = 1.0 + (1.0 / self.zoom - 1.0) * smoothstep(0.0, self.ramp, stations)
        true_along = np.interp(along, stations, (np.cumsum(scales) - 1.0) * stations[1])
        shrunk = self.origin + true_along[:, None] * self.axis + outward * np.interp(along, stations, scales)[:, None]
        return np.where(((along > 0.0) & (length(outward) < self.radius))[:, None], shrunk, points)


LENSES = [Lens(from_arm(0.38, 0.0, 0.0), ARM_AXES[:, 0], 0.32, 2.5, 0.27),
          Lens(vec(0.0, 1.490, 0.0), Y, 0.07, 1.45, 0.30),
          Lens(vec(0.112, 0.020, 0.020), Z, 0.14, 1.9, 0.115)]
LOW, HIGH = vec(0.0, -0.05, -0.19), vec(1.16, 1.90, 0.36)  # Holds the enlarged left half.


def true_size(points: Array) -> Array:
    """Maps enlarged points to the left half of the real figure."""
    points = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
    for lens in LENSES:
        points = lens.shrink(points)
    return points


def sample(field: Field, cell: float) -> Array:
    """The enlarged left half on a grid: coarse everywhere, then exact near the surface."""
    block = 4
    blocks = np.ceil((HIGH - LOW) / cell / block).astype(int)
    centres = (np.indices(blocks).reshape(3, -1).T * block + (block - 1) / 2) * cell + LOW
    values = field(true_size(centres)).reshape(blocks)
    for axis in range(3):
        values = values.repeat(block, axis=axis)
    near = np.abs(values) < cell * block * 1.1
    values[near] = field(true_size(np.argwhere(near) * cell + LOW))
    return values


def fill_pinches(values: Array) -> None:
    """Fills grid squares that are inside only at opposite corners, where four quads would share an edge."""
    for axes in 2 * ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        grid = values.transpose(axes)
        corners = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
        a, b, c, d = (corner < 0.0 for corner in corners)
        pinched = (a == c) & (b == d) & (a != b)
        for corner in corners:
            corner[pinched] = np.minimum(corner[pinched], -1e-5)


def surface_net(values: Array) -> tuple[Array, Array]:
    """Vertices in grid units and quads: a vertex in each cell that the surface crosses, a quad on each edge."""
    steps = np.eye(3, dtype=int)
    cells, crossings = [], []
    for axis in range(3):
        starts = np.argwhere(np.diff(values < 0.0, axis=axis))
        here, there = values[tuple(starts.T)], values[tuple((starts + steps[axis]).T)]
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        ring = np.column_stack([np.ravel_multi_index(tuple((starts - back).T), values.shape)
                                for back in (u + v, v, 0 * u, u)])
        cells.append(np.where((here < 0.0)[:, None], ring, ring[:, ::-1]))
        crossings.append(starts + (here / (here - there))[:, None] * steps[axis])
    corners = np.unique(np.concatenate(cells).ravel(), return_inverse=True)[1]
    sums = [np.bincount(corners, column.repeat(4)) for column in np.concatenate(crossings).T]
    return np.column_stack(sums) / np.bincount(corners)[:, None], corners.reshape(-1, 4)


def enlarged_surface(field: Field, cell: float) -> tuple[Array, Array]:
    half = sample(field, cell)
    fill_pinches(half)
    vertices, quads = surface_net(np.concatenate([half[:0:-1], half]))
    return (vertices - vec(len(half) - 1, 0, 0)) * cell + LOW, quads
