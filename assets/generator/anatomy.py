"""The figure's shape as one distance field: lofted trunk and limbs, with muscles blended on."""
import numpy as np

from fields import capsule, ellipsoid, intersection, loft, polygon, union
from maths import Array, smoothstep
from skeleton import FINGERS, WRIST_ALONG, to_arm

TRUNK = [  # Height, centre, half width, back, front.
    (0.825, 0.0, 0.030, -0.040, 0.030), (0.860, 0.0, 0.095, -0.070, 0.062), (0.910, 0.0, 0.136, -0.088, 0.078),
    (0.970, 0.0, 0.146, -0.090, 0.086), (1.030, 0.0, 0.138, -0.076, 0.090), (1.090, 0.0, 0.127, -0.064, 0.093),
    (1.150, 0.0, 0.132, -0.070, 0.099), (1.220, 0.0, 0.147, -0.088, 0.109), (1.300, 0.0, 0.160, -0.105, 0.111),
    (1.370, 0.0, 0.161, -0.111, 0.095), (1.425, 0.0, 0.148, -0.102, 0.064), (1.460, 0.0, 0.110, -0.088, 0.034),
    (1.490, 0.0, 0.055, -0.070, 0.010)]
LEG = [
    (0.040, 0.104, 0.027, -0.055, 0.020), (0.100, 0.104, 0.030, -0.051, 0.022), (0.150, 0.104, 0.032, -0.049, 0.020),
    (0.240, 0.104, 0.042, -0.056, 0.029), (0.330, 0.104, 0.050, -0.066, 0.036), (0.400, 0.103, 0.051, -0.062, 0.044),
    (0.460, 0.100, 0.047, -0.043, 0.052), (0.510, 0.099, 0.049, -0.037, 0.061), (0.570, 0.100, 0.055, -0.042, 0.068),
    (0.660, 0.100, 0.069, -0.059, 0.084), (0.760, 0.100, 0.076, -0.073, 0.093), (0.840, 0.097, 0.075, -0.078, 0.089),
    (0.920, 0.088, 0.073, -0.075, 0.074), (1.000, 0.078, 0.050, -0.050, 0.045)]
FOOT = [  # Forward, centre, half width, bottom, top.
    (-0.078, 0.104, 0.016, 0.004, 0.045), (-0.055, 0.104, 0.031, -0.008, 0.070), (-0.010, 0.104, 0.034, -0.008, 0.095),
    (0.030, 0.106, 0.037, -0.008, 0.083), (0.075, 0.107, 0.044, -0.008, 0.057), (0.115, 0.107, 0.049, -0.007, 0.040),
    (0.146, 0.105, 0.046, -0.003, 0.031)]
TOES = [(0.076, 0.178, 0.0150), (0.101, 0.180, 0.0108), (0.119, 0.173, 0.0100), (0.135, 0.163, 0.0095),
        (0.149, 0.149, 0.0090)]  # Across, forward to the tip, radius.
ARM = [  # In arm space: along, centre, half thickness, back, front.
    (-0.010, 0.0, 0.036, -0.040, 0.040), (0.060, 0.0, 0.046, -0.050, 0.048), (0.150, 0.0, 0.042, -0.054, 0.044),
    (0.230, 0.0, 0.037, -0.047, 0.035), (0.285, 0.0, 0.036, -0.045, 0.026), (0.345, 0.001, 0.042, -0.050, 0.039),
    (0.410, 0.0, 0.037, -0.044, 0.038), (0.490, 0.0, 0.026, -0.032, 0.031), (0.540, 0.0, 0.020, -0.027, 0.027),
    (0.570, 0.0, 0.016, -0.027, 0.027)]
PALM = [(-0.010, 0.0, 0.015, -0.024, 0.024), (0.025, -0.002, 0.018, -0.036, 0.034),
        (0.065, 0.0, 0.015, -0.042, 0.041), (0.098, 0.001, 0.011, -0.038, 0.041)]
FACE = [
    (1.524, 0.0, 0.024, 0.045, 0.088), (1.542, 0.0, 0.045, 0.000, 0.097), (1.570, 0.0, 0.063, -0.038, 0.102),
    (1.610, 0.0, 0.072, -0.066, 0.107), (1.650, 0.0, 0.074, -0.070, 0.103), (1.690, 0.0, 0.062, -0.060, 0.088)]


def trunk(p: Array) -> Array:
    x, y, z = p.T
    shape = loft(y, x, z, TRUNK, 2.35)
    shape = union(shape, ellipsoid(p, (0.074, 1.348, 0.064), (0.104, 0.072, 0.044), (-17, 15, 12)), 0.020)  # Chest.
    shape = union(shape, ellipsoid(p, (0.108, 1.300, -0.030), (0.058, 0.130, 0.058), (0, 0, -16)), 0.030)  # Lats.
    shape = union(shape, ellipsoid(p, (0.078, 1.360, -0.074), (0.072, 0.075, 0.036)), 0.025)  # Shoulder blade.
    shape = union(shape, ellipsoid(p, (0.0, 1.130, 0.066), (0.075, 0.150, 0.033)), 0.020)  # Abdomen.
    shape = union(shape, capsule(p, (0.020, 1.482, -0.040), (0.175, 1.430, -0.022), 0.034, 0.034), 0.026)  # Trapezius.
    return union(shape, ellipsoid(p, (0.056, 0.926, -0.042), (0.082, 0.088, 0.068)), 0.026)  # Glute.


def visor(p: Array) -> Array:
    """Distance across the head's surface to the visor's edge."""
    around = np.arctan2(p[:, 0], p[:, 2]) * 0.09
    return polygon(around, p[:, 1], [(-0.112, 1.668), (0.0, 1.684), (0.112, 1.668), (0.112, 1.630), (0.052, 1.604),
                                     (0.0, 1.588), (-0.052, 1.604), (-0.112, 1.630)], 0.02)


def head(p: Array) -> Array:
    x, y, z = p.T
    shape = union(ellipsoid(p, (0.0, 1.667, 0.001), (0.079, 0.083, 0.099)),
                  loft(y, x * (1.0 + 0.22 * smoothstep(0.04, 0.11, z)), z, FACE), 0.012)
    shape -= 0.004 * smoothstep(0.010, -0.012, visor(p))
    neck = capsule(p, (0.0, 1.450, -0.028), (0.0, 1.600, -0.008), 0.059, 0.050)
    return union(shape, neck, 0.012)


def foot(p: Array) -> Array:
    x, y, z = p.T
    shape = loft(z, x, y, FOOT, 2.5)
    toes = np.min([capsule(p, (0.104 + (across - 0.104) * 0.9, radius + 0.004, 0.115), (across, radius, tip),
                           radius * 1.1, radius) for across, tip, radius in TOES], axis=0)
    shape = union(shape, toes, 0.008)
    return intersection(shape, -ellipsoid(p, (0.062, -0.004, 0.030), (0.030, 0.020, 0.055)), 0.012)  # Arch.


def leg(p: Array) -> Array:
    x, y, z = p.T
    shape = loft(y, x, z, LEG, 2.1)
    shape = union(shape, ellipsoid(p, (0.133, 0.720, 0.020), (0.044, 0.140, 0.056), (0, 0, -5)), 0.014)  # Outer thigh.
    shape = union(shape, ellipsoid(p, (0.075, 0.595, 0.036), (0.033, 0.070, 0.038)), 0.014)  # Inner thigh.
    shape = union(shape, ellipsoid(p, (0.099, 0.505, 0.042), (0.034, 0.042, 0.024)), 0.014)  # Kneecap.
    shape = union(shape, ellipsoid(p, (0.101, 0.350, -0.026), (0.053, 0.100, 0.047)), 0.016)  # Calf.
    shape = union(shape, ellipsoid(p, (0.104, 0.078, -0.016), (0.036, 0.018, 0.018)), 0.010)  # Ankle bones.
    return intersection(union(shape, foot(p), 0.018), -y, 0.006)


def finger(q: Array, name: str) -> Array:
    radii = {"thumb": (0.0175, 0.0125, 0.0108, 0.0092), "pinky": (0.0096, 0.0086, 0.0078, 0.0070)}.get(
        name, (0.0106, 0.0096, 0.0087, 0.0078))
    points = FINGERS[name]
    return np.asarray(np.min([capsule(q, points[i], points[i + 1], radii[i], radii[i + 1]) for i in range(3)], axis=0))


def hand(q: Array) -> Array:
    palm = loft(q[:, 0] - WRIST_ALONG, q[:, 1], q[:, 2], PALM, 2.8)
    digits = np.min([finger(q, name) for name in FINGERS if name != "thumb"], axis=0)
    return union(union(palm, digits, 0.008), finger(q, "thumb"), 0.014)


def arm(p: Array) -> Array:
    q = to_arm(p)
    shape = loft(q[:, 0], q[:, 1], q[:, 2], ARM)
    shape = union(shape, ellipsoid(q, (0.036, 0.004, 0.0), (0.094, 0.052, 0.061)), 0.012)  # Deltoid.
    shape = union(shape, ellipsoid(q, (0.180, -0.003, 0.018), (0.075, 0.032, 0.034)), 0.010)  # Biceps.
    shape = union(shape, ellipsoid(q, (0.145, 0.004, -0.028), (0.085, 0.034, 0.032)), 0.010)  # Triceps.
    near = q[:, 0] > WRIST_ALONG - 0.06
    shape[near] = union(shape[near], hand(q[near]), 0.006)
    return shape


def body(points: Array) -> Array:
    p = points.copy()
    p[:, 0] = np.hypot(p[:, 0], 0.004)  # Mirrors the left side, without a sharp crease down the middle.
    shape = union(trunk(p), head(p), 0.018)
    shoulder_fillet = 0.016 + 0.026 * smoothstep(1.32, 1.42, p[:, 1])
    return union(union(shape, leg(p), 0.020), arm(p), shoulder_fillet)
