"""Moves that change speed or heading: a path for the body, a plan of footsteps, and the loops' own shapes between."""
from dataclasses import dataclass
from functools import cached_property
from typing import Mapping

import numpy as np

from clip import Clip, plus
from gaits import RUN, WALK, run, walk
from maths import Array, Curve, Y, about, length, smoothstep, vec
from rig import STAND, UNDER_ANKLE, Controls, ankle_offset, controls, solve_trunk
from skeleton import ANKLE, BALL, HIP, KNEE
from steps import Step

GRAVITY = 9.81
RATE = 60
LEG_REACH = 0.9975 * float(length(KNEE - HIP) + length(ANKLE - KNEE))
TO_BALL = vec(0.0, 0.0, BALL[2] - UNDER_ANKLE[2])
SIDES = (("_l", 1.0), ("_r", -1.0))


@dataclass(frozen=True)
class Plant:
    """One foot's time on the floor. Before the start or after the end, it is where the standing pose has it."""
    lands: float
    lifts: float
    heading: float | None = None  # As it lands; by default the body's, midway through.
    pivot: float = 0.0  # Degrees that it turns on its ball.
    stands: bool = False


@dataclass(frozen=True)
class Move:
    name: str
    seconds: float
    gait: Step
    speed: Mapping[float, float]  # Along +Z, by time.
    vigour: Mapping[float, float]  # 0 for the standing body, and 1 for the gait's.
    feet: Mapping[str, list[Plant]]
    heading: Mapping[float, float]

    @cached_property
    def times(self) -> Array:
        """Reaching past both ends, where the speed is steady."""
        return np.arange(-2.0 * RATE, (self.seconds + 2.0) * RATE) / RATE

    @cached_property
    def speeds(self) -> Array:
        return curve(self.speed)(self.times)

    @cached_property
    def places(self) -> Array:
        travelled = (np.cumsum(self.speeds) - 0.5 * self.speeds) / RATE
        return np.asarray(travelled - np.interp(0.0, self.times, travelled))

    def place(self, time: float) -> Array:
        return vec(0.0, 0.0, float(np.interp(time, self.times, self.places)))

    @cached_property
    def headings(self) -> Array:
        return curve(self.heading)(self.times)

    def facing(self, time: float) -> float:
        return float(np.interp(time, self.times, self.headings))

    def push(self, time: float) -> Array:
        """The acceleration, in gravities, over about a step."""
        before, after = np.interp((time - 0.12, time + 0.12), self.times, self.speeds)
        return vec(0.0, 0.0, (after - before) / (0.24 * GRAVITY))

    def ball(self, side: str, sign: float, plant: Plant) -> tuple[Array, float]:
        """Where the ball of a planted foot is, and the foot's heading as it lands."""
        if plant.stands:
            time = 0.0 if plant.lands < 0.0 else self.seconds
            heading = self.facing(time) + sign * STAND["ankle" + side][1]
            foot = self.place(time) + about(Y, self.facing(time)) @ (STAND["foot" + side] * (sign, 1.0, 1.0))
            return foot + about(Y, heading) @ TO_BALL, heading
        middle = plant.lands + (plant.lifts - plant.lands) * self.gait.lead / (self.gait.stride * self.gait.stance)
        slowness = 1.0 - abs(float(np.interp(middle, self.times, self.speeds))) / np.abs(self.speeds).max(initial=0.1)
        track = self.gait.track[0] + (0.14 - self.gait.track[0]) * slowness ** 2
        heading = (self.facing(middle) if plant.heading is None else plant.heading) + sign * self.gait.toes_out
        # A foot that pushes is set down behind the body, and one that brakes ahead of it.
        foot = self.place(middle) + about(Y, self.facing(middle)) @ vec(sign * track, 0.0, 0.0)
        foot -= 0.25 * self.push(middle)
        for time, reach in ((plant.lands, 0.38), (plant.lifts, 0.36 if self.gait is WALK and plant.pivot else 0.53)):
            foot[2] = np.clip(foot[2], self.place(time)[2] - reach, self.place(time)[2] + reach)
        return foot + about(Y, heading) @ TO_BALL, heading

    @cached_property
    def flourishes(self) -> dict[str, Curve]:
        return {side: self.flourish(side, sign) for side, sign in SIDES}

    def flourish(self, side: str, sign: float) -> Curve:
        """How fully a foot lifts and rolls: less in a short step, and not at all while standing."""
        plants = self.feet[side]
        keys = {}
        for before, after in zip(plants, plants[1:]):
            stride = length(self.ball(side, sign, after)[0] - self.ball(side, sign, before)[0]) / self.gait.stride
            keys[0.5 * (before.lifts + after.lands)] = float(np.clip(stride, 0.12, 1.0)) ** 0.55
        keys[0.0 if plants[0].stands else -9.0] = 0.0 if plants[0].stands else 1.0
        keys[self.seconds - 0.2 if plants[-1].stands else 9.0] = 0.0 if plants[-1].stands else 1.0
        return curve(dict(sorted(keys.items())))

    def foot(self, side: str, sign: float, time: float) -> tuple[Controls, float]:
        """A foot's controls in the body's frame, and how far it is through its swing."""
        plants = self.feet[side]
        index = max(number for number, plant in enumerate(plants) if plant.lands <= time)
        plant = plants[index]
        ball, heading = self.ball(side, sign, plant)
        down = plant.lifts - plant.lands
        heel, toe = min(0.13, 0.2 * down), min(0.29, 0.45 * down)
        stance = float(np.interp(time - plant.lands, (0.0, heel, down - toe, down), (0.0, 0.2, 0.55, 1.0)))
        heading += plant.pivot * float(smoothstep(plant.lands + heel, plant.lifts, time))
        swing = max(time - plant.lifts, 0.0) / (plants[index + 1].lands - plant.lifts) if time > plant.lifts else 0.0

        haste = float(smoothstep(1.0, 3.2, abs(np.interp(time, self.times, self.speeds)))) if self.gait is RUN else 0.0
        shape = (1.0 - haste) * foot_shape(WALK, stance, swing) + haste * foot_shape(RUN, stance, swing)
        outward, height, pitch = shape[:3] * self.flourishes[side](time)
        if swing > 0.0:
            next_ball, next_heading = self.ball(side, sign, plants[index + 1])
            outward += 0.05 * abs(next_heading - heading) / 90.0 * np.sin(np.pi * swing) ** 2  # Round the other leg.
            height += 0.03 * (1.0 - float(self.flourishes[side](time))) * np.sin(np.pi * swing) ** 2
            ball = ball + (next_ball - ball) * shape[3]
            heading += (next_heading - heading) * float(smoothstep(0.0, 0.85, swing))
        own = about(Y, -self.facing(time)) @ (ball - about(Y, heading) @ TO_BALL - self.place(time))
        return {"foot" + side: own * (sign, 1.0, 1.0) + (outward, height, 0.0),
                "ankle" + side: vec(pitch, sign * (heading - self.facing(time)))}, swing

    @cached_property
    def phase(self) -> Curve:
        """Of the gait's body: whole at a left foot-down."""
        downs = sorted((plant.lands, side) for side, plants in self.feet.items() for plant in plants)
        first = 0.0 if downs[0][1] == "_l" else 0.5
        pace = 1.0 / (0.7 if self.gait is RUN else 32 / 30)
        times = [time for time, _ in downs]
        phases = first + 0.5 * np.arange(len(downs))
        return Curve([*times, times[-1] + 2.0], [*phases, phases[-1] + 2.0 * pace], (pace, pace))

    def loose_pose(self, time: float) -> Controls:
        """Before the hips are lowered to let the legs reach."""
        vigour = float(curve(self.vigour)(time))
        moving = (run if self.gait is RUN else walk)(float(self.phase(time)) % 1.0)
        pose = {name: value + vigour * (moving[name] - value) for name, value in STAND.items()}
        sway = 0.0
        for side, sign in SIDES:
            pose.update(self.foot(side, sign, time)[0])
            for before, after in zip(self.feet[side], self.feet[side][1:]):
                sway -= sign * float(smoothstep(before.lifts - 0.2, before.lifts + 0.15, time)
                                     - smoothstep(after.lands - 0.2, after.lands + 0.25, time))

        within = float(smoothstep(0.0, 0.15, time) * smoothstep(self.seconds, self.seconds - 0.25, time))
        push, earlier = (within * about(Y, -self.facing(time)) @ self.push(when) for when in (time + 0.03, time - 0.2))
        tilt = np.degrees(np.arctan(vec(push[2], 0.0, -push[0])))
        tilt[0] *= 0.68 if tilt[0] > 0.0 else 0.55  # People brake with their hips low, more than by leaning back.
        rock = 16.0 * (push - earlier)[2]
        chest, head = (within * (self.facing(time + ahead) - self.facing(time)) for ahead in (0.09, 0.2))
        effort = float(length(push))
        return plus(pose, controls(
            hips=(0.030 * within * sway * (1.0 - vigour), -0.06 * effort - 0.012 * within * (1.0 - vigour), 0.0),
            pelvis=0.75 * tilt, spine=0.25 * tilt + (rock, 0.8 * chest, 0.0),
            head=0.3 * tilt + (0.5 * rock, 0.8 * head, 0.0),
            arm=(0.6 * rock, 14.0 * effort + 0.12 * abs(chest), 0.0, 0.0)))

    @cached_property
    def crouch(self) -> Array:
        """By frame: how far the hips sink, smoothly, so that neither leg is ever short."""
        needed = np.array([shortfall(self.loose_pose(time)) for time in self.clip().times])
        window = np.hanning(15)
        widened = np.max([np.roll(np.pad(needed, 14), shift) for shift in range(-6, 7)], axis=0)
        return np.asarray(np.convolve(widened, window / window.sum(), "same")[14:-14])

    def pose(self, time: float) -> Controls:
        return plus(self.loose_pose(time), controls(hips=(0.0, -self.crouch[round(time * RATE)], 0.0)))

    def clip(self) -> Clip:
        return Clip(self.name, self.seconds, self.pose, RATE, lambda time: (self.place(time), self.facing(time)))


def curve(keys: Mapping[float, float]) -> Curve:
    return Curve(list(keys), list(keys.values()))


def foot_shape(step: Step, stance: float, swing: float) -> Array:
    """A loop's foot: how far out and up it is, its pitch, and its share of the way to its next place."""
    phase = min(step.stance * stance + (1.0 - step.stance) * swing, 1.0 - 1e-9)
    own = step.at(phase, "")
    outward, height, ahead = own["foot"] - step.on_path(0.0, 0.0, step.lead - step.stride * phase)
    return vec(outward, height, own["ankle"][0], ahead / step.stride)


def shortfall(pose: Controls) -> float:
    """How far the hips must come down for both legs to reach their feet."""
    trunk = solve_trunk(pose)
    most = 0.0
    for side, sign in SIDES:
        hip = trunk.locate("thigh" + side) * (sign, 1.0, 1.0)
        aside, down, ahead = hip - pose["foot" + side] - ankle_offset(pose["ankle" + side])
        most = max(most, down - np.sqrt(max(LEG_REACH ** 2 - aside ** 2 - ahead ** 2, 0.0)))
    return float(most)
