"""What the character must satisfy before it is written, so that an edit cannot spoil it unnoticed."""
import numpy as np

from clip import Clip
from maths import MIRROR, length
from rig import REST, ankle_offset
from skeleton import JOINTS
from skin import Skin

MOST_VERTICES = 10_000
MOST_FOOT_MISS = 0.001
MOST_SINKING = 0.010


def skin_faults(skin: Skin) -> list[str]:
    vertices = len(np.unique(np.column_stack([skin.triangles.ravel(), skin.uvs.reshape(-1, 2)]), axis=0))
    unused = [name for name, weights in zip(JOINTS, skin.weights.T) if not weights.any()]
    faults = [f"{name} moves no vertex" for name in unused]
    if vertices > MOST_VERTICES:
        faults.append(f"the skin has {vertices} vertices once its UV seams are split")
    return faults


def clip_faults(clip: Clip, skin: Skin) -> list[str]:
    """The first frame in which a leg is too short for its foot, or the skin goes through the floor."""
    inverse_binds = np.linalg.inv([REST.model(name) for name in JOINTS])
    positions = np.column_stack([skin.positions, np.ones(len(skin.positions))])
    for time, pose in zip(clip.times, clip.poses_in_place):
        asked = clip.motion(time)
        for side, ankle in (("_l", pose.positions["foot_l"]), ("_r", MIRROR @ pose.positions["foot_r"])):
            miss = length(ankle - asked["foot" + side] - ankle_offset(asked["ankle" + side]))
            if miss > MOST_FOOT_MISS:
                return [f"{clip.name} at {time:.2f} s: foot{side} is {miss * 1000:.0f} mm short of its target"]
        height_rows = (np.array([pose.model(name) for name in JOINTS]) @ inverse_binds)[:, 1]
        lowest = (skin.weights @ height_rows * positions).sum(axis=1).min()
        if lowest < -MOST_SINKING:
            return [f"{clip.name} at {time:.2f} s: the skin is {-lowest * 1000:.0f} mm below the floor"]
    return []


def faults(skin: Skin, body: Skin, clips: list[Clip]) -> list[str]:
    """`body` is the skin without the ponytail, which springs keep above the floor."""
    return skin_faults(skin) + [fault for clip in clips for fault in clip_faults(clip, body)]
