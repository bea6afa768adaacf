"""A ponytail from the back of the helmet. No clip animates it, so that springs do."""
import numpy as np

from maths import Array, Curve, X, length, smoothstep, unit, vec
from skeleton import JOINTS, PONYTAIL
from skin import Skin

SIDES = 10
# Places along it, where 0 is its first joint and 1 its second, and the radius there.
SOCKET = {-1.0: 0.024, -0.6: 0.021, -0.25: 0.017, -0.1: 0.020, -0.02: 0.020, 0.0: 0.012}
HAIR = {-0.1: 0.012, 0.1: 0.018, 0.35: 0.025, 0.65: 0.030, 1.0: 0.033, 1.4: 0.034, 1.8: 0.032, 2.2: 0.029, 2.6: 0.025,
        3.0: 0.020, 3.4: 0.014, 3.75: 0.007, 4.0: 0.001}
SPINE = Curve(range(-1, 5), [vec(0.0, 1.690, -0.080), *PONYTAIL], (vec(0.0, 0.03, -0.07), vec(0.0, -0.1, 0.01)))


def texel_at(body: Skin, place: Array) -> Array:
    """It has no part of the texture to itself, and takes its colours from the suit's."""
    return np.asarray(body.uvs[length(body.positions[body.triangles].mean(axis=1) - place).argmin()].mean(axis=0))


def tube(radii: dict[float, float], ridge: float, texel: Array) -> Skin:
    places, turns = np.array(list(radii)), np.arange(SIDES) * 2.0 * np.pi / SIDES
    up = np.cross(unit(SPINE(places + 0.01) - SPINE(places - 0.01)), X)
    outline = (np.sin(turns)[:, None] * X + 0.85 * np.cos(turns)[:, None] * up[:, None])
    outline *= 1.0 + ridge * (np.arange(SIDES) % 2)[:, None]
    positions = (SPINE(places)[:, None] + np.array(list(radii.values()))[:, None, None] * outline).reshape(-1, 3)

    ring, side = (grid.ravel() for grid in np.mgrid[:len(places) - 1, :SIDES])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    rings, sides = ring[:, None] + corners[:, 0], side[:, None] + corners[:, 1]
    uvs = texel + 4e-5 * np.stack([sides, rings], axis=-1).reshape(-1, 3, 2)

    weights = np.zeros((len(places), len(JOINTS)))
    past = [np.ones(len(places))] + [smoothstep(joint - 0.4 * (joint > 0), joint + 0.4, places) for joint in range(4)]
    for name, held, passed in zip(["head"] + [f"ponytail_0{n}" for n in (1, 2, 3, 4)], past, past[1:] + [0.0 * places]):
        weights[:, list(JOINTS).index(name)] = held - passed
    return Skin(positions, (rings * SIDES + sides % SIDES).reshape(-1, 3), uvs, weights.repeat(SIDES, axis=0))


def with_ponytail(body: Skin) -> Skin:
    parts = [body, tube(SOCKET, 0.0, texel_at(body, vec(0.06, 0.93, -0.11))),
             tube(HAIR, 0.16, texel_at(body, vec(0.012, 1.008, 0.09)))]
    firsts = np.cumsum([0] + [len(part.positions) for part in parts])
    return Skin(np.concatenate([part.positions for part in parts]),
                np.concatenate([part.triangles + first for part, first in zip(parts, firsts)]),
                np.concatenate([part.uvs for part in parts]), np.concatenate([part.weights for part in parts]))
