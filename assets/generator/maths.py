"""Vectors, rotations and curves. Space is +Y up, +Z forward and +X to the character's left, in metres and degrees."""
from typing import Any, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Vector = Union[Sequence[float], Array]

X, Y, Z = np.eye(3)
MIRROR = np.diag([-1.0, 1.0, 1.0])


def vec(*values: float) -> Array:
    return np.array(values, dtype=float)


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(length(vectors), 1e-12)[..., None])


def smoothstep(low: float, high: float, value: ArrayLike) -> Array:
    share = np.clip((np.asarray(value) - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def wave(cycles: float, peak: float = 0.0) -> float:
    """A cosine of period 1 that is highest at `peak`."""
    return float(np.cos(2.0 * np.pi * (cycles - peak)))


def about(axis: Array, degrees: float) -> Array:
    x, y, z = unit(axis)
    cross = np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])
    angle = np.radians(degrees)
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1.0 - np.cos(angle)) * cross @ cross)


def turn(angles: Vector) -> Array:
    """The rotation for (pitch forward, yaw to the left, roll with the left side rising)."""
    return np.asarray(about(Y, angles[1]) @ about(X, angles[0]) @ about(Z, angles[2]))


def frame(along: Array, towards: Array) -> Array:
    """The rotation whose Y axis is `along` and whose Z axis is as near `towards` as it can be."""
    y = unit(along)
    x = unit(np.cross(y, towards))
    return np.column_stack([x, y, np.cross(x, y)])


def rotation_vector(rotation: Array) -> Array:
    """Axis times degrees, for a rotation of less than half a turn."""
    skew = vec(rotation[2, 1] - rotation[1, 2], rotation[0, 2] - rotation[2, 0], rotation[1, 0] - rotation[0, 1])
    return np.asarray(unit(skew) * np.degrees(np.arctan2(length(skew), np.trace(rotation) - 1.0)))


def slerp(start: Array, end: Array, share: float) -> Array:
    step = rotation_vector(start.T @ end)
    return np.asarray(start @ about(step, share * float(length(step))))


class Curve:
    """A cubic through keys that never overshoots them, so two equal keys hold exactly still.

    The ends are at rest unless `end_slopes` says otherwise. Values may be numbers or vectors.
    """

    def __init__(self, times: ArrayLike, values: ArrayLike, end_slopes: Sequence[ArrayLike] = (0.0, 0.0)) -> None:
        self.times = np.asarray(times, dtype=float)
        self.values = np.asarray(values, dtype=float)
        spans = np.diff(self.times).reshape((-1,) + (1,) * (self.values.ndim - 1))
        chords = np.diff(self.values, axis=0) / spans
        before, after = chords[:-1], chords[1:]
        parabola = (before * spans[1:] + after * spans[:-1]) / (spans[1:] + spans[:-1])
        limit = 3.0 * np.minimum(np.abs(before), np.abs(after)) * (before * after > 0.0)
        self.slopes = np.zeros_like(self.values)
        self.slopes[1:-1] = np.clip(parabola, -limit, limit)
        self.slopes[0], self.slopes[-1] = end_slopes

    def __call__(self, time: ArrayLike) -> Array:
        time = np.clip(time, self.times[0], self.times[-1])
        key = np.minimum(np.searchsorted(self.times, time, side="right") - 1, len(self.times) - 2)
        span = self.times[key + 1] - self.times[key]
        s = (time - self.times[key]) / span
        if self.values.ndim > 1:
            s, span = s[..., None], span[..., None]
        eased = self.values[key] + (self.values[key + 1] - self.values[key]) * s * s * (3.0 - 2.0 * s)
        return np.asarray(eased + span * s * (1.0 - s) * ((1.0 - s) * self.slopes[key] - s * self.slopes[key + 1]))
