"""The 56 joints in their rest pose: an A-pose with the palms down. The right side mirrors the left."""
from dataclasses import dataclass

import numpy as np

from maths import MIRROR, Array, X, Y, Z, about, frame, unit, vec

ARM_FROM_VERTICAL = 50.0
SHOULDER = vec(0.182, 1.420, -0.020)
# Arm space has its origin at the left shoulder, X down the arm, Y out of the back of the hand and Z forward.
ARM_AXES = about(Z, ARM_FROM_VERTICAL - 90.0)
ELBOW_ALONG, WRIST_ALONG = 0.290, 0.545

HIPS = vec(0.0, 0.965, -0.005)
HIP, KNEE, ANKLE = vec(0.090, 0.925, 0.0), vec(0.098, 0.500, 0.014), vec(0.104, 0.075, -0.015)
BALL, TOE_TIP, HEEL = vec(0.104, 0.020, 0.120), vec(0.104, 0.020, 0.190), vec(0.104, 0.0, -0.064)
PONYTAIL = [vec(0.0, 1.712, -0.135), vec(0.0, 1.640, -0.178), vec(0.0, 1.540, -0.182), vec(0.0, 1.440, -0.172),
            vec(0.0, 1.340, -0.160)]


def from_arm(along: float, up: float, forward: float) -> Array:
    return np.asarray(SHOULDER + ARM_AXES @ vec(along, up, forward))


def to_arm(points: Array) -> Array:
    return np.asarray((points - SHOULDER) @ ARM_AXES)


def finger_points(along: float, up: float, forward: float, splay: float, size: float) -> list[Array]:
    """Knuckle, two joints and tip in arm space, gently curled."""
    points = [vec(WRIST_ALONG + along, up, forward)]
    for share, curl in ((0.45, 4.0), (0.30, 12.0), (0.25, 18.0)):
        points.append(points[-1] + about(Y, -splay) @ about(Z, -curl) @ X * size * share)
    return points


FINGERS = {
    "thumb": [vec(WRIST_ALONG + along, up, forward) for along, up, forward in
              ((0.020, -0.006, 0.018), (0.048, -0.018, 0.048), (0.072, -0.026, 0.068), (0.094, -0.031, 0.082))],
    "index": finger_points(0.094, 0.001, 0.031, 10.0, 0.083),
    "middle": finger_points(0.097, 0.004, 0.009, 1.5, 0.091),
    "ring": finger_points(0.093, 0.002, -0.012, -7.0, 0.085),
    "pinky": finger_points(0.085, -0.002, -0.031, -17.0, 0.068),
}


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str  # Empty for the hips.
    head: Array
    tail: Array
    bends_towards: Array

    @property
    def axes(self) -> Array:
        """Y runs down the bone and X is its hinge, which keeps exported Euler angles away from gimbal lock."""
        return frame(self.tail - self.head, self.bends_towards)


def chain(parent: str, names: list[str], points: list[Array], bends_towards: Array) -> list[Joint]:
    return [Joint(name, above, head, tail, bends_towards)
            for name, above, head, tail in zip(names, [parent] + names, points, points[1:])]


def left_side() -> list[Joint]:
    palm = -ARM_AXES[:, 1]
    arm = [vec(0.025, 1.435, 0.010), SHOULDER, from_arm(ELBOW_ALONG, 0.0, -0.010), from_arm(WRIST_ALONG, 0.0, 0.0),
           from_arm(WRIST_ALONG + 0.090, 0.0, 0.0)]
    joints = chain("spine_03", ["clavicle_l", "upper_arm_l", "forearm_l", "hand_l"], arm, Z)
    for finger, points in FINGERS.items():
        towards = unit(0.6 * palm - Z) if finger == "thumb" else palm
        joints += chain("hand_l", [f"{finger}_0{i}_l" for i in (1, 2, 3)], [from_arm(*p) for p in points], towards)
    joints += chain("hips", ["thigh_l", "shin_l"], [HIP, KNEE, ANKLE], -Z)
    return joints + chain("shin_l", ["foot_l", "toe_l"], [ANKLE, BALL, TOE_TIP], -Y)


def opposite(name: str) -> str:
    """The other side's name, for a name that ends in _l or _r."""
    return name[:-2] + {"_l": "_r", "_r": "_l"}.get(name[-2:], name[-2:])


def build() -> dict[str, Joint]:
    spine = [HIPS, vec(0.0, 1.055, -0.010), vec(0.0, 1.160, -0.010), vec(0.0, 1.280, -0.018), vec(0.0, 1.480, -0.030),
             vec(0.0, 1.580, -0.008), vec(0.0, 1.740, -0.008)]
    joints = chain("", ["hips", "spine_01", "spine_02", "spine_03", "neck", "head"], spine, Z)
    left = left_side()
    right = [Joint(opposite(j.name), opposite(j.parent), MIRROR @ j.head, MIRROR @ j.tail, MIRROR @ j.bends_towards)
             for j in left]
    ponytail = chain("head", [f"ponytail_0{number}" for number in (1, 2, 3, 4)], PONYTAIL, Z)
    return {joint.name: joint for joint in joints + left + right + ponytail}


JOINTS = build()  # Parents come before their children.
