"""Where a foot is through a stride. Phase 0 is its foot-down, and the body stays at the origin."""
from dataclasses import dataclass
from functools import cached_property
from typing import Mapping

import numpy as np

from maths import Array, Curve, Y, about, vec
from rig import Controls, ankle_offset


@dataclass(frozen=True)
class Step:
    stride: float  # Metres travelled in a cycle.
    stance: float  # Share of the cycle on the floor.
    lead: float  # How far ahead of the body the foot lands.
    pitch: Mapping[float, float]  # Toes-up angle by phase, from 0 to 1.
    swing: Mapping[float, tuple[float, float, float]]  # The ankle by phase: outward, height, ahead.
    track: tuple[float, float] = (0.07, 0.0)  # Outward and forward to the middle of the foot's path.
    heading: float = 0.0  # Of travel, in degrees outward from forward.
    toes_out: float = 5.0

    def angles(self, phase: float) -> Array:
        return vec(float(self.pitch_curve(phase)), self.toes_out)

    def on_path(self, outward: float, height: float, ahead: float) -> Array:
        return np.asarray(vec(self.track[0] + outward, height, self.track[1]) + about(Y, self.heading)[:, 2] * ahead)

    def planted_ankle(self, phase: float) -> Array:
        return np.asarray(self.on_path(0.0, 0.0, self.lead - self.stride * phase) + ankle_offset(self.angles(phase)))

    @cached_property
    def pitch_curve(self) -> Curve:
        phases, values = np.array(list(self.pitch)), list(self.pitch.values())[:-1]
        return Curve(np.concatenate([phases[:-1] + lap for lap in (-1.0, 0.0, 1.0)]), values * 3)

    @cached_property
    def swing_curve(self) -> Curve:
        """Leaves and meets the floor at the planted ankle's own velocity, so the knee never jerks."""
        off, on, instant = self.planted_ankle(self.stance), self.planted_ankle(0.0), 1e-4
        slopes = ((off - self.planted_ankle(self.stance - instant)) / instant,
                  (self.planted_ankle(instant) - on) / instant)
        points = [off] + [self.on_path(*point) for point in self.swing.values()] + [on]
        return Curve([self.stance, *self.swing, 1.0], points, slopes)

    def at(self, phase: float, side: str) -> Controls:
        phase %= 1.0
        ankle = self.planted_ankle(phase) if phase <= self.stance else self.swing_curve(phase)
        return {"foot" + side: ankle - ankle_offset(self.angles(phase)), "ankle" + side: self.angles(phase)}
