"""Signed distance fields over arrays of points: negative inside, and close to metres near the surface."""
from typing import Callable, Sequence, Union

import numpy as np

from maths import Array, Curve, Vector, length, turn

Field = Callable[[Array], Array]


def union(a: Array, b: Array, fillet: Union[float, Array]) -> Array:
    overlap = np.maximum(fillet - np.abs(a - b), 0.0) / fillet
    return np.asarray(np.minimum(a, b) - overlap * overlap * fillet / 4.0)


def intersection(a: Array, b: Array, fillet: float) -> Array:
    return -union(-a, -b, fillet)


def ellipsoid(points: Array, centre: Vector, radii: Vector, angles: Vector = (0.0, 0.0, 0.0)) -> Array:
    scaled = (points - centre) @ turn(angles) / radii
    reach = length(scaled)
    return np.asarray(reach * (reach - 1.0) / np.maximum(length(scaled / radii), 1e-9))


def capsule(points: Array, start: Vector, end: Vector, start_radius: float, end_radius: float) -> Array:
    axis, offset = np.subtract(end, start), points - start
    share = np.clip(offset @ axis / (axis @ axis), 0.0, 1.0)
    return np.asarray(length(offset - share[:, None] * axis) - start_radius - share * (end_radius - start_radius))


def loft(along: Array, across: Array, depth: Array, sections: Sequence[Vector], squareness: float = 2.0) -> Array:
    """A tube through rounded sections, each (along, centre across, half width, least depth, greatest depth)."""
    table = np.array(sections)
    chords = np.diff(table[:, 1:], axis=0) / np.diff(table[:, :1], axis=0)
    stations = np.linspace(table[0, 0], table[-1, 0], 400)
    dense = Curve(table[:, 0], table[:, 1:], (chords[0], chords[-1]))(stations)
    centre, width, low, high = (np.interp(along, stations, column) for column in dense.T)
    half_depth = (high - low) / 2.0
    u, v = np.abs(across - centre) / width + 1e-9, np.abs(depth - low - half_depth) / half_depth + 1e-9
    reach = (u ** squareness + v ** squareness) ** (1.0 / squareness)
    side = (reach - 1.0) * np.hypot(u, v) / np.hypot(u / width, v / half_depth)
    return intersection(side, np.maximum(table[0, 0] - along, along - table[-1, 0]), 0.012)


def polygon(u: Array, v: Array, corners: Sequence[tuple[float, float]], rounding: float = 0.008) -> Array:
    """A flat outline whose corners are cut `rounding` back and curved."""
    sharp = np.array(corners)
    outline = []
    for before, corner, after in zip(np.roll(sharp, 1, axis=0), sharp, np.roll(sharp, -1, axis=0)):
        back, on = ((end - corner) * min(rounding / float(length(end - corner)), 0.49) for end in (before, after))
        outline += [corner + back * (1.0 - s) ** 2 + on * s ** 2 for s in np.linspace(0.0, 1.0, 5)]
    margin = 0.03
    points = np.column_stack([u, v])
    near = np.all((points > sharp.min(axis=0) - margin) & (points < sharp.max(axis=0) + margin), axis=1)
    points = points[near]
    nearest, inside = np.full(len(points), margin), np.zeros(len(points), dtype=bool)
    for start, end in zip(outline, outline[1:] + outline[:1]):
        nearest = np.minimum(nearest, capsule(points, start, end, 0.0, 0.0))
        on_left = (points - start) @ np.array([start[1] - end[1], end[0] - start[0]]) > 0.0
        inside ^= ((start[1] > points[:, 1]) != (end[1] > points[:, 1])) & (on_left == (end[1] > start[1]))
    distance = np.full(len(u), margin)
    distance[near] = np.where(inside, -nearest, nearest)
    return distance


def gradient(field: Field, points: Array, step: float = 0.001) -> Array:
    return np.column_stack([field(points + offset) - field(points - offset) for offset in np.eye(3) * step]) / step / 2


def project(field: Field, points: Array, rounds: int = 3) -> Array:
    """Moves points that are near the surface onto it."""
    for _ in range(rounds):
        slope = gradient(field, points)
        step = field(points) / np.maximum(length(slope) ** 2, 0.3)
        points = points - slope * np.clip(step, -0.004, 0.004)[:, None]
    return points
