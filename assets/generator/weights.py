"""Skin weights. Each joint takes a share of what its parent holds, fading in across the joint."""
import numpy as np

from anatomy import finger
from maths import MIRROR, Array, smoothstep, unit
from skeleton import ELBOW_ALONG, FINGERS, JOINTS, WRIST_ALONG, opposite, to_arm
from skin import neighbour_mean


def past(points: Array, name: str, half_width: float, shift: float = 0.0) -> Array:
    """Rises from 0 to 1 along a joint's bone, around its head."""
    joint = JOINTS[name]
    return smoothstep(-half_width, half_width, (points - joint.head) @ unit(joint.tail - joint.head) - shift)


def arm_shares(p: Array) -> dict[str, Array]:
    x, y, _ = p.T
    q = to_arm(p)
    along, up, forward = q.T
    # The wall of the chest lies under the raised arm, and must stay with the ribs.
    off_ribs = smoothstep(-0.105, -0.040, up + 0.25 * np.maximum(along - 0.12, 0.0)) * (y > 0.8)
    off_ribs *= np.maximum(smoothstep(1.20, 1.30, y), smoothstep(0.19, 0.23, x))
    inner_elbow = smoothstep(-0.04, 0.03, forward)
    shares = {
        "clavicle_l": smoothstep(0.03, 0.17, x) * off_ribs ** 0.5 * (1.0 - smoothstep(1.48, 1.53, y)),
        "upper_arm_l": smoothstep(-0.060, 0.100, along + 0.15 * up) * off_ribs,
        "forearm_l": smoothstep(-1.0, 1.0, (along - ELBOW_ALONG) / (0.045 - 0.015 * inner_elbow)),
        "hand_l": smoothstep(-0.035, 0.020, along - WRIST_ALONG),
    }
    distances = np.array([finger(q, name) for name in FINGERS])
    nearness = np.exp((distances.min(axis=0) - distances) / 0.0025)
    for name, mine in zip(FINGERS, nearness / nearness.sum(axis=0)):
        if name == "thumb":
            shares["thumb_01_l"] = past(p, "thumb_01_l", 0.022, 0.008) * (1.0 - smoothstep(0.0, 0.016, distances[0]))
        else:
            shares[f"{name}_01_l"] = past(p, f"{name}_01_l", 0.014) * mine
        shares[f"{name}_02_l"] = past(p, f"{name}_02_l", 0.009)
        shares[f"{name}_03_l"] = past(p, f"{name}_03_l", 0.008)
    return shares


def leg_shares(p: Array) -> dict[str, Array]:
    x, y, z = p.T
    behind = 1.0 - smoothstep(-0.06, 0.04, z)
    groin = np.interp(x, (0.0, 0.10, 0.17), (0.825, 0.915, 0.935)) - 0.025 * behind
    own_side = np.maximum(smoothstep(-0.02, 0.05, x), (y < 0.80) * (x > 0.0))
    return {
        "thigh_l": smoothstep(-1.0, 1.0, (groin - y) / (0.065 + 0.040 * behind)) * own_side * (x < 0.3),
        "shin_l": smoothstep(-1.0, 1.0, (0.500 - y) / (0.058 - 0.016 * behind)),
        "foot_l": smoothstep(-0.030, 0.030, 0.088 - y + 0.25 * z),
        "toe_l": past(p, "toe_l", 0.018),
    }


def shares_of_parents(p: Array) -> dict[str, Array]:
    _, y, z = p.T
    on_arm = smoothstep(0.19, 0.23, np.abs(p[:, 0])) * (y > 0.8)
    shares = {name: np.maximum(past(p, name, width), on_arm)
              for name, width in (("spine_01", 0.075), ("spine_02", 0.085), ("spine_03", 0.090))}
    shares["neck"] = smoothstep(1.455, 1.525, y + 0.30 * (z + 0.03) - 0.35 * np.maximum(np.abs(p[:, 0]) - 0.05, 0.0))
    shares["head"] = smoothstep(1.530, 1.575, y + 0.50 * np.minimum(z, 0.08))
    shares.update({name: 0.0 * y for name in JOINTS if name.startswith("ponytail")})
    left, right = ({**arm_shares(side), **leg_shares(side)} for side in (p, p @ MIRROR))
    return {**shares, **left, **{opposite(name): share for name, share in right.items()}}


def skin_weights(positions: Array, triangles: Array) -> Array:
    shares = shares_of_parents(positions)
    held = {"hips": np.ones(len(positions))}
    for parent in JOINTS:
        children = [joint.name for joint in JOINTS.values() if joint.parent == parent]
        asked = np.maximum(sum(shares[child] for child in children), 1.0)
        held.update({child: held[parent] * shares[child] / asked for child in children})
        held[parent] = held[parent] - sum(held[child] for child in children)
    weights = np.column_stack([held[name] for name in JOINTS])
    weights = (weights + neighbour_mean(weights, triangles)) / 2.0
    # Taking the fifth weight off the others lets a joint fade out, where cutting it off would leave a step.
    weights = weights - np.maximum(np.sort(weights, axis=1)[:, -5:-4], 0.002)
    weights = np.maximum(weights, 0.0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
