"""The suit's design: pale plates that follow the muscles, over a dark undersuit. Only the left half is drawn."""
import numpy as np

from anatomy import TOES, finger, visor
from fields import intersection, polygon
from maths import Array, Vector, length, smoothstep, unit, vec
from skeleton import FINGERS, WRIST_ALONG, to_arm

UNDERSUIT, RIB, SOLE = vec(58, 65, 79), vec(43, 48, 60), vec(36, 39, 47)
SHELL, STEEL, ACCENT = vec(229, 231, 233), vec(112, 123, 141), vec(243, 116, 42)
GLASS, REFLECTION, LIGHT = vec(12, 17, 28), vec(44, 74, 112), vec(120, 232, 255)
EDGE = 0.0006  # About a texel.
PLATE_HEIGHT = 0.0022


class Canvas:
    """The colours and the relief, in metres, of some points on the body.

    Shapes are distances from their outline, negative inside."""

    def __init__(self, points: Array) -> None:
        self.points = points
        self.colours = np.tile(UNDERSUIT, (len(points), 1))
        self.relief = np.zeros(len(points))

    def tint(self, share: Array, colour: Vector) -> None:
        self.colours += share[:, None] * (colour - self.colours)

    def fill(self, shape: Array, colour: Vector) -> None:
        self.tint(smoothstep(EDGE, -EDGE, shape), colour)

    def plate(self, shape: Array, colour: Array = SHELL) -> None:
        """A raised panel: a shadow around it, and a darker bevel just inside."""
        self.relief += smoothstep(0.001, -0.004, shape) * (PLATE_HEIGHT - 0.5 * self.relief)
        self.colours *= 1.0 - 0.5 * smoothstep(0.005, 0.0, shape)[:, None]
        self.fill(shape, colour * (1.0 - 0.20 * smoothstep(-0.0040, 0.0, shape) ** 2)[:, None])

    def groove(self, line: Array, within: Array) -> None:
        self.fill(np.maximum(np.abs(line) - 0.0009, within), STEEL * 0.7)
        self.relief -= 0.0008 * smoothstep(0.0025, 0.0, np.maximum(np.abs(line), within))

    def ribs(self, along: Array, within: Array) -> None:
        from_rib = np.abs(along % 0.013 - 0.0065)
        self.fill(np.maximum(from_rib - 0.0018, within), RIB)
        self.relief -= 0.0011 * smoothstep(0.0045, 0.0005, from_rib) * smoothstep(0.0, -0.004, within)


def only(shape: Array, where: Array) -> Array:
    return np.where(where, shape, 1.0)


def band(value: Array, low: float | Array, high: float | Array) -> Array:
    return np.asarray(np.maximum(low - value, value - high))


def paint_head(canvas: Canvas) -> None:
    x, y, z = canvas.points.T
    canvas.ribs(y + 0.3 * z, np.maximum(1.492 - y - 0.3 * z, x - 0.066))
    helmet = polygon(z, y, [(0.16, 1.50), (0.050, 1.519), (-0.008, 1.556), (-0.030, 1.594), (-0.14, 1.606),
                            (-0.14, 1.80), (0.16, 1.80)], 0.02)
    canvas.plate(helmet)
    canvas.plate(only(intersection(x - 0.015 - 0.05 * (0.1 - z), np.where(z > 0.0, 1.703, 1.635) - y, 0.006), y > 1.6),
                 ACCENT)
    canvas.groove(x - 0.020 - 0.55 * (y - 1.525), only(y - 1.61, (z > 0.03) & (helmet < 0.0)))
    glass = visor(canvas.points)
    canvas.plate(glass - 0.0035, STEEL * 0.6)
    canvas.fill(glass, GLASS + (REFLECTION - GLASS) * smoothstep(1.625, 1.690, y)[:, None])
    around = np.arctan2(x, z) * 0.09
    eye = polygon(around, y, [(0.012, 1.637), (0.056, 1.640), (0.064, 1.652), (0.012, 1.647)], 0.004)
    canvas.tint(0.35 * smoothstep(0.010, -0.002, eye) ** 2, LIGHT * (0.4, 0.7, 1.0))
    canvas.fill(eye, LIGHT)
    ear = np.hypot(y - 1.640, z + 0.002)
    canvas.plate(ear - 0.029, UNDERSUIT)
    canvas.fill(band(ear, 0.016, 0.021), ACCENT)


def paint_cuirass(canvas: Canvas) -> None:
    """One plate over the chest, the shoulders and the shoulder blades."""
    x, y, z = canvas.points.T
    chest = polygon(x, y, [(-0.05, 1.60), (0.120, 1.60), (0.128, 1.440), (0.148, 1.375), (0.142, 1.312), (0.090, 1.280),
                           (0.0, 1.256), (-0.05, 1.272)], 0.016)
    blade = polygon(x, y, [(0.025, 1.60), (0.120, 1.60), (0.128, 1.440), (0.146, 1.375), (0.134, 1.280), (0.068, 1.195),
                           (0.025, 1.232)], 0.018)
    collar = np.hypot(x, (z + 0.018) * np.where(z > -0.018, 0.92, 1.1)) - 0.076
    shell = intersection(np.where(z > -0.02, chest, blade), np.where(y > 1.42, -collar, -0.03), 0.008)
    canvas.plate(shell)
    canvas.fill(np.maximum(shell + 0.001, band(y - 0.42 * x, 1.332, 1.347)), ACCENT)
    canvas.groove(x, np.maximum(shell, y - 1.332))
    canvas.groove(y - 1.405 - 0.30 * x, shell)
    core = only(np.hypot(x, y - 1.341), z > 0.0)
    canvas.plate(core - 0.021, UNDERSUIT * 0.8)
    canvas.fill(band(core, 0.008, 0.013), LIGHT)


def paint_segments(canvas: Canvas) -> None:
    """Small plates down the abdomen and the spine."""
    x, y, z = canvas.points.T
    for top, width in ((1.246, 0.076), (1.186, 0.068), (1.126, 0.060)):
        outline = [(0.004, top), (width + 0.006, top + 0.018), (width, top - 0.034), (0.004, top - 0.053)]
        canvas.plate(only(polygon(x, y, outline), z > 0.0), STEEL)
    for top in np.arange(1.455, 1.08, -0.042):
        outline = [(-0.019, top), (0.019, top), (0.013, top - 0.035), (-0.013, top - 0.035)]
        canvas.plate(only(polygon(x, y, outline, 0.006), z < -0.03), STEEL)


def paint_trunk(canvas: Canvas) -> None:
    x, y, z = canvas.points.T
    around = np.arctan2(x, z) * 0.125  # 0 in front, 0.39 at the spine.
    flank = polygon(around, y, [(0.105, 1.255), (0.200, 1.300), (0.262, 1.230), (0.310, 1.085), (0.095, 1.075)], 0.02)
    canvas.ribs(y - 0.45 * around, flank)
    canvas.fill(np.abs(flank) - 0.001, RIB)
    paint_segments(canvas)
    paint_cuirass(canvas)
    belt = y - np.interp(around, (0.0, 0.04, 0.16, 0.40), (1.008, 1.010, 1.036, 1.040))
    canvas.plate(band(belt, -0.016, 0.016))
    canvas.plate(polygon(around, y, [(-0.036, 1.032), (0.036, 1.032), (0.026, 0.984), (-0.026, 0.984)]), ACCENT)
    canvas.fill(only(np.abs(y - 0.835 - 0.92 * x) * 0.7 - 0.001, (z > 0.0) & (belt < -0.02)), RIB)


def paint_leg(canvas: Canvas) -> None:
    x, y, z = canvas.points.T
    angle = np.arctan2(x - 0.1, z - np.interp(y, (0.2, 0.4, 0.5), (-0.014, -0.008, 0.01)))  # 0 in front, then outward.
    around = angle * 0.065
    canvas.ribs(y, np.maximum(band(y, 0.445, 0.560), 0.105 - np.abs(around)))
    thigh = polygon(around, y, [(-0.066, 0.775), (0.010, 0.850), (0.085, 0.945), (0.128, 0.935), (0.140, 0.720),
                                (0.105, 0.585), (0.040, 0.560), (0.0, 0.580), (-0.058, 0.560), (-0.082, 0.640)], 0.022)
    canvas.plate(thigh)
    behind = angle % (2.0 * np.pi) * 0.065
    canvas.plate(polygon(behind, y, [(0.148, 0.835), (0.215, 0.805), (0.262, 0.770), (0.250, 0.620), (0.205, 0.575),
                                     (0.135, 0.600), (0.152, 0.720)], 0.02), STEEL)
    canvas.fill(np.maximum(thigh + 0.001, band(around - 0.06 * (y - 0.6), 0.076, 0.090)), ACCENT)
    canvas.groove(y - 0.700 - 0.9 * around, np.maximum(thigh, around - 0.082))
    canvas.plate(polygon(around, y, [(0.0, 0.562), (0.046, 0.536), (0.042, 0.482), (0.0, 0.456), (-0.042, 0.482),
                                     (-0.046, 0.536)], 0.014), STEEL)
    rim = np.interp(np.abs(around), (0.0, 0.06, 0.10, 0.16, 0.21), (0.440, 0.466, 0.440, 0.405, 0.400))
    greave = intersection(y - rim, np.interp(np.abs(around), (0.02, 0.10, 0.2), (0.118, 0.135, 0.125)) - y, 0.01)
    canvas.plate(greave)
    calf = polygon(np.abs(angle) * 0.05, y, [(0.100, 0.46), (0.098, 0.330), (0.140, 0.190), (0.175, 0.190),
                                             (0.215, 0.330), (0.215, 0.46)], 0.03)
    canvas.fill(np.maximum(calf - 0.005, greave - 0.002), RIB)
    canvas.plate(np.maximum(calf, greave), STEEL)
    canvas.fill(np.maximum(greave + 0.001, band(y, 0.160, 0.172)), ACCENT)
    paint_foot(canvas)


def paint_foot(canvas: Canvas) -> None:
    x, y, z = canvas.points.T
    shoe = polygon(z, y, [(-0.11, 0.0), (-0.11, 0.085), (-0.050, 0.078), (-0.020, 0.046), (0.012, 0.060),
                          (0.030, 0.108),
                          (0.118, 0.075), (0.118, 0.0)], 0.012)
    canvas.plate(shoe)
    canvas.plate(only(0.126 - z, y < 0.06), STEEL)
    for (inner, _, inner_radius), (outer, tip, outer_radius) in zip(TOES, TOES[1:]):
        between = (inner + inner_radius + outer - outer_radius) / 2.0
        canvas.fill(only(np.maximum(np.abs(x - between) - 0.0011, tip - 0.032 - z), y < 0.06), SOLE)
    canvas.fill(np.maximum(y - 0.016, z - 0.118), ACCENT)
    canvas.fill(y - 0.007, SOLE)


def paint_arm(canvas: Canvas) -> None:
    along, up, forward = to_arm(canvas.points).T
    around = np.arctan2(forward + 0.004, up) * 0.045  # 0 on the outside, then to the front.
    canvas.ribs(along, band(along, 0.255, 0.325))
    canvas.plate(band(along, 0.128, 0.242 + 0.012 * np.cos(around / 0.045)), STEEL)
    canvas.groove(np.abs(around) - 0.100, band(along, 0.128, 0.240))
    cap = only(polygon(forward, along, [(0.0, -0.046), (0.052, -0.030), (0.090, 0.050), (0.046, 0.112), (0.0, 0.146),
                                        (-0.046, 0.112), (-0.090, 0.050), (-0.052, -0.030)], 0.02), up > -0.05)
    cap = intersection(cap, -0.012 - up + 0.30 * np.maximum(0.03 - along, 0.0), 0.012)
    canvas.plate(cap)
    canvas.fill(np.maximum(cap + 0.001, band(along + 0.55 * np.abs(forward), 0.098, 0.112)), ACCENT)
    bracer = intersection(0.335 - 0.022 * np.cos((around + 0.05) / 0.045) - along, along - 0.520, 0.01)
    canvas.plate(bracer)
    canvas.groove(np.abs(around) - 0.085, bracer)
    canvas.fill(band(along, 0.488, 0.500), ACCENT)
    paint_hand(canvas)


def paint_hand(canvas: Canvas) -> None:
    q = to_arm(canvas.points)
    along, up, forward = q.T
    canvas.plate(only(polygon(along - WRIST_ALONG, forward, [(0.014, -0.020), (0.014, 0.016), (0.082, 0.036),
                                                             (0.086, 0.0), (0.074, -0.035)]), up > 0.002))
    distances = np.array([finger(q, name) for name in FINGERS])
    for number, (name, points) in enumerate(FINGERS.items()):
        mine = (distances.argmin(axis=0) == number) & (distances[number] < 0.004)
        for start, end in list(zip(points, points[1:]))[name == "thumb":]:
            down = (q - start) @ unit(end - start)
            off_axis = q - start - down[:, None] * unit(end - start)
            outside = off_axis @ (unit(vec(-0.3, 0.7, 0.7)) if name == "thumb" else vec(0.2, 1.0, 0.0))
            over_tip = 0.02 if end is points[-1] else 0.0
            segment = intersection(band(down, 0.003, float(length(end - start)) + over_tip), 0.001 - outside, 0.004)
            canvas.fill(only(segment, mine), SHELL * 0.93)


def paint(points: Array) -> Canvas:
    """Its colours are sRGB from 0 to 255."""
    x, y, z = points.T
    along, up, _ = to_arm(points).T
    on_arm = (y > 0.8) & (up > -0.066) & (along > -0.052) & ((x > 0.185) | ((x > 0.135) & (up > -0.004)))
    canvas = Canvas(points)
    for painter, where in ((paint_trunk, (y > 0.8) & (y < 1.52) & (x < 0.2)), (paint_head, y > 1.47),
                           (paint_leg, (y < 0.96) & (x < 0.3)), (paint_arm, on_arm)):
        part = Canvas(points[where])
        part.colours, part.relief = canvas.colours[where], canvas.relief[where]
        painter(part)
        canvas.colours[where], canvas.relief[where] = part.colours, part.relief
    return canvas
