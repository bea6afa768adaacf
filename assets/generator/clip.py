"""Clips: controls as a function of time, written as cycles or as keyed tracks, and baked to poses."""
from dataclasses import dataclass
from functools import cached_property
from typing import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from maths import Array, Curve
from rig import LIMB_CONTROLS, STAND, Controls, Pose, solve

Motion = Callable[[float], Controls]
Track = Mapping[float, ArrayLike]  # Seconds to value.


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    motion: Motion
    rate: int = 30
    path: Callable[[float], tuple[Array, float]] | None = None  # Where the motion's origin is, and its heading.

    @property
    def times(self) -> Array:
        return np.linspace(0.0, self.seconds, round(self.seconds * self.rate) + 1)

    @cached_property
    def poses_in_place(self) -> list[Pose]:
        return [solve(self.motion(time)) for time in self.times]

    @cached_property
    def poses(self) -> list[Pose]:
        return [pose.placed(*self.path(time)) if self.path else pose
                for time, pose in zip(self.times, self.poses_in_place)]


def cycle(name: str, seconds: float, at_phase: Motion, rate: int = 30) -> Clip:
    """A loop, whose last sample is its first."""
    return Clip(name, seconds, lambda time: at_phase(time / seconds % 1.0), rate)


def plus(base: Controls, offsets: Controls) -> Controls:
    return {name: value + offsets.get(name, 0.0) for name, value in base.items()}


def keyed(seconds: float, first: Controls = STAND, last: Controls = STAND, /, **tracks: Track) -> Motion:
    """Eases every control from `first` to `last` through its own keys, so that parts can lead and trail."""
    curves = {}
    for name in first:
        both_sides = tracks.get(name[:-2], {}) if name[:-2] in LIMB_CONTROLS else {}
        keys: dict[float, ArrayLike] = {0.0: first[name], seconds: last[name]}
        keys.update(tracks.get(name, both_sides))
        times = sorted(keys)
        curves[name] = Curve(times, np.array([keys[time] for time in times]))
    return lambda time: {name: curve(time) for name, curve in curves.items()}


def one_shot(name: str, seconds: float, first: Controls = STAND, last: Controls = STAND, /, **tracks: Track) -> Clip:
    return Clip(name, seconds, keyed(seconds, first, last, **tracks))
