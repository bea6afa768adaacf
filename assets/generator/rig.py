"""Turns animator's controls into joint transforms, with IK for the legs and, when asked, the arms.

A limb's controls end in _l or _r and are given as if for the left side, so X always points outward.

hips      offset from rest              pelvis    pitch, yaw, roll
spine     chest against the pelvis      head      against the chest, or against the world when gaze is 1
shoulder  raise, forward                arm       forward, outward, inward twist, elbow
wrist     flex, thumbward, palm down    fingers   curl, index curl, thumb curl, spread; each 0 to 1
reach     0 for arm and wrist, 1 for IK to hand (a position), elbow, point and thumb (directions)
foot      the floor under the ankle     ankle     toes up, toes out; rolls over the heel or the ball
knee      degrees turned outward
"""
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from maths import MIRROR, Array, X, Y, Z, about, frame, length, slerp, smoothstep, turn, unit, vec
from skeleton import ANKLE, BALL, FINGERS, HEEL, HIPS, JOINTS, opposite

Controls = dict[str, Array]
LIMB_CONTROLS = ("shoulder", "arm", "wrist", "fingers", "reach", "hand", "elbow", "point", "thumb", "foot", "ankle",
                 "knee")
AXES = {name: joint.axes for name, joint in JOINTS.items()}
SHOULDER_SETTLE = 4.5  # Degrees that a collarbone sinks from the rest pose, which holds the arms out.
UNDER_ANKLE = ANKLE * (1.0, 0.0, 1.0)


def controls(**values: ArrayLike) -> Controls:
    """A limb control named without a side sets both."""
    return {name + side: np.array(value, dtype=float) for name, value in values.items()
            for side in (("_l", "_r") if name in LIMB_CONTROLS else ("",))}


@dataclass
class Pose:
    """Each joint's axes and position in model space."""
    axes: dict[str, Array]
    positions: dict[str, Array]

    def carried(self, name: str) -> Array:
        """How a joint has turned from rest."""
        return np.asarray(self.axes[name] @ AXES[name].T)

    def locate(self, name: str) -> Array:
        joint = JOINTS[name]
        offset = joint.head - JOINTS[joint.parent].head
        return np.asarray(self.positions[joint.parent] + self.carried(joint.parent) @ offset)

    def place(self, name: str, axes: Array) -> None:
        self.axes[name], self.positions[name] = axes, self.locate(name)

    def bend(self, name: str, rotation: Array) -> None:
        """Places a joint at rest against its parent, then turns it about its own axes."""
        self.place(name, self.carried(JOINTS[name].parent) @ AXES[name] @ rotation)

    def mirrored(self) -> "Pose":
        return Pose({opposite(name): MIRROR @ axes @ MIRROR for name, axes in self.axes.items()},
                    {opposite(name): MIRROR @ position for name, position in self.positions.items()})

    def placed(self, position: Array, heading: float) -> "Pose":
        turned = about(Y, heading)
        return Pose({name: turned @ axes for name, axes in self.axes.items()},
                    {name: position + turned @ place for name, place in self.positions.items()})

    def local(self, name: str) -> Array:
        """The 4x4 parent-from-joint transform."""
        parent = JOINTS[name].parent
        return np.asarray(np.linalg.inv(self.model(parent)) @ self.model(name)) if parent else self.model(name)

    def model(self, name: str) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes[name], self.positions[name]
        return matrix


REST = Pose(AXES, {name: joint.head for name, joint in JOINTS.items()})


def two_bone(upper: str, lower: str, to_target: Array, pole: Array) -> tuple[Array, float]:
    """The upper bone's axes and the hinge angle that reach a target. The limb eases to a stop short of straight."""
    a, b = (float(length(JOINTS[name].tail - JOINTS[name].head)) for name in (upper, lower))
    ease = 0.0015
    distance = min(float(length(to_target)), a + b - 0.0001)
    if length(to_target) > a + b - ease:
        distance = a + b - ease * np.exp((a + b - ease - length(to_target)) / ease)
    at_root = np.degrees(np.arccos((a * a + distance * distance - b * b) / (2.0 * a * distance)))
    hinge = np.degrees(np.arccos((distance * distance - a * a - b * b) / (2.0 * a * b)))
    return frame(to_target, -pole) @ about(X, -at_root), float(hinge)


def ankle_offset(angles: Array) -> Array:
    """From the foot control to the ankle, with the heel or the ball held still."""
    pivot = HEEL if angles[0] > 0.0 else BALL
    return np.asarray(about(Y, angles[1]) @ (pivot - UNDER_ANKLE + about(X, -angles[0]) @ (ANKLE - pivot)))


def solve_leg(pose: Pose, c: Controls) -> None:
    pitch, yaw = c["ankle"]
    to_ankle: Array = c["foot"] + ankle_offset(c["ankle"]) - pose.locate("thigh_l")
    hinge_axis = about(Y, float(c["knee"])) @ unit(0.35 * pose.axes["hips"][:, 0] + 0.65 * about(Y, yaw) @ X)
    thigh, knee = two_bone("thigh_l", "shin_l", to_ankle, np.cross(to_ankle, hinge_axis))
    pose.place("thigh_l", thigh)
    pose.place("shin_l", thigh @ about(X, knee))
    pose.place("foot_l", turn((-pitch, yaw, 0.0)) @ AXES["foot_l"])
    toe_bend = np.clip(-pitch, 0.0, 65.0) * (1.0 - smoothstep(0.0, 0.14, c["foot"][1]))
    pose.place("toe_l", turn((-pitch - toe_bend, yaw, 0.0)) @ AXES["toe_l"])


def solve_arm(pose: Pose, c: Controls) -> None:
    chest = pose.carried("spine_03")
    forward, outward, twist, elbow = c["arm"]
    upper = chest @ about(X, -forward) @ about(Z, outward) @ about(Y, -twist) @ frame(-Y, Z)
    wrist = about(Y, c["wrist"][2]) @ about(Z, -c["wrist"][0]) @ about(X, c["wrist"][1])
    raised = c["shoulder"][0] - SHOULDER_SETTLE
    pose.place("clavicle_l", chest @ about(Z, raised) @ about(Y, -c["shoulder"][1]) @ AXES["clavicle_l"])
    reach = float(c["reach"])
    if reach > 0.0:
        ik_upper, ik_elbow = two_bone("upper_arm_l", "forearm_l", c["hand"] - pose.locate("upper_arm_l"), c["elbow"])
        ik_wrist = (ik_upper @ about(X, ik_elbow)).T @ frame(c["point"], c["thumb"])
        upper, wrist = slerp(upper, ik_upper, reach), slerp(wrist, ik_wrist, reach)
        elbow += reach * (ik_elbow - elbow)
    # The forearm takes half of the hand's twist, so that neither the elbow nor the wrist is wrung.
    roll = np.degrees(np.arctan2(wrist[0, 2] - wrist[2, 0], wrist[0, 0] + wrist[2, 2]))
    pose.place("upper_arm_l", upper)
    pose.place("forearm_l", upper @ about(X, elbow) @ about(Y, roll / 2.0))
    pose.place("hand_l", upper @ about(X, elbow) @ wrist)


def solve_fingers(pose: Pose, c: Controls) -> None:
    curl, index_curl, thumb_curl, spread = c["fingers"]
    # The little finger leads as a hand closes; `gather` undoes the rest pose's splay.
    for name, lead, gather in zip(list(FINGERS)[1:], (-0.06, 0.0, 0.05, 0.10), (9.0, 1.5, -6.0, -14.0)):
        amount = index_curl if name == "index" else curl
        amount += lead * 4.0 * amount * (1.0 - amount)
        pose.bend(f"{name}_01_l", about(Z, -gather * (1.0 - spread)) @ about(X, 78.0 * amount - 4.0))
        pose.bend(f"{name}_02_l", about(X, 95.0 * amount - 6.0))
        pose.bend(f"{name}_03_l", about(X, 58.0 * amount - 4.0))
    pose.bend("thumb_01_l", about(Z, -14.0 * thumb_curl) @ about(X, 20.0 * thumb_curl + 8.0 * (1.0 - spread)))
    pose.bend("thumb_02_l", about(X, 32.0 * thumb_curl))
    pose.bend("thumb_03_l", about(X, 45.0 * thumb_curl))


def solve_trunk(c: Controls) -> Pose:
    pose = Pose({"hips": turn(c["pelvis"]) @ AXES["hips"]}, {"hips": HIPS + c["hips"]})
    for name, share in (("spine_01", 0.30), ("spine_02", 0.65), ("spine_03", 1.0)):
        pose.place(name, pose.carried("hips") @ turn(c["spine"] * share) @ AXES[name])
    chest = pose.carried("spine_03")
    head = slerp(chest @ turn(c["head"]), turn(c["head"]), float(c["gaze"]))
    pose.place("neck", slerp(chest, head, 0.45) @ AXES["neck"])
    pose.place("head", head @ AXES["head"])
    for number in (1, 2, 3, 4):
        pose.bend(f"ponytail_0{number}", np.eye(3))
    return pose


def solve(c: Controls) -> Pose:
    pose = solve_trunk(c)
    for side in ("_l", "_r"):
        limb = {name: c[name + side] for name in LIMB_CONTROLS}
        solve_leg(pose, limb)
        solve_arm(pose, limb)
        solve_fingers(pose, limb)
        pose = pose.mirrored()
    return pose


# The pose that the idle begins in, and that one-shots leave from and return to.
STAND = controls(
    hips=(0.0, -0.010, 0.008), pelvis=(1.0, 0.0, 0.0), spine=(-0.5, 0.0, 0.0), head=(1.0, 0.0, 0.0), gaze=1.0,
    shoulder=(-3.0, 0.0), arm=(-6.0, 12.5, 16.0, 25.0), wrist=(4.0, -3.0, 8.0), fingers=(0.42, 0.35, 0.45, 0.10),
    reach=0.0, hand=(0.25, 0.90, 0.08), elbow=(0.4, -0.3, -1.0), point=-Y, thumb=Z, knee=0.0,
    foot_l=vec(0.148, 0.0, 0.045), foot_r=vec(0.148, 0.0, -0.085), ankle_l=(0.0, 8.0), ankle_r=(0.0, 12.0))
