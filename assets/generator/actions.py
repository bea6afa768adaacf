"""Jumping, and running into cover."""
from clip import Clip, cycle, keyed, one_shot, plus
from gaits import RUN, RUN_SECONDS, run
from maths import Z, smoothstep, wave
from rig import STAND, Controls, controls
from stances import COVER

TAKE_OFF = {**STAND, **controls(
    hips=(0.0, 0.062, 0.030), pelvis=(2.0, 0.0, 0.0), spine=(-4.0, 0.0, 0.0), head=(-5.0, 0.0, 0.0),
    shoulder=(7.0, 3.0),
    arm=(26.0, 28.0, 0.0, 66.0), ankle_l=(-42.0, 8.0), ankle_r=(-46.0, 12.0), fingers=(0.3, 0.25, 0.2, 0.5))}
IN_AIR = {**TAKE_OFF, **controls(
    hips=(0.0, 0.030, 0.010), pelvis=(2.0, -4.0, 0.0), spine=(6.0, 7.0, 0.0), head=(5.0, 0.0, 0.0), shoulder=(6.0, 0.0),
    arm_l=(-4.0, 42.0, -5.0, 52.0), arm_r=(28.0, 38.0, -5.0, 62.0), wrist=(12.0, 0.0, 30.0),
    foot_l=(0.125, 0.215, 0.070), foot_r=(0.125, 0.080, -0.200), ankle_l=(-26.0, 8.0), ankle_r=(-52.0, 10.0))}
TOUCH_DOWN = {**IN_AIR, **controls(
    hips=(0.0, 0.010, 0.005), pelvis=(6.0, 0.0, 0.0), spine=(4.0, 0.0, 0.0), arm=(14.0, 40.0, 0.0, 48.0),
    foot_l=STAND["foot_l"], foot_r=STAND["foot_r"], ankle_l=(-22.0, 8.0), ankle_r=(-26.0, 12.0))}
COVER_DISTANCE = 2.0


def jump_start() -> Clip:
    return one_shot(
        "jump_start", 10 / 30, STAND, TAKE_OFF,
        hips={0.15: (0.0, -0.150, -0.050)}, pelvis={0.14: (20.0, 0.0, 0.0)}, spine={0.16: (11.0, 0.0, 0.0)},
        head={0.18: (9.0, 0.0, 0.0)}, arm={0.12: (-24.0, 15.0, 8.0, 26.0)}, shoulder={0.15: (-5.0, -3.0)},
        ankle_l={0.19: STAND["ankle_l"]}, ankle_r={0.19: STAND["ankle_r"]})


def jump_air(phase: float) -> Controls:
    pedal, balance = wave(phase, 0.25), wave(phase, 0.38)
    return plus(IN_AIR, controls(
        spine=(1.2 * balance, 2.0 * pedal, 0.0), foot_l=(0.0, 0.022 * pedal, 0.035 * balance),
        foot_r=(0.0, -0.015 * pedal, -0.035 * balance), ankle=(4.0 * wave(phase, 0.5), 0.0),
        arm_l=(-6.0 * pedal, 4.0 * balance, 0.0, 4.0 * balance),
        arm_r=(6.0 * pedal, 4.0 * balance, 0.0, -4.0 * balance),
        wrist=(-7.0 * wave(phase, 0.5), 0.0, 0.0)))


def jump_land() -> Clip:
    return one_shot(
        "jump_land", 0.7, TOUCH_DOWN, STAND,
        hips={0.04: (0.0, -0.085, -0.015), 0.17: (0.0, -0.235, -0.075), 0.48: (0.0, -0.030, 0.0)},
        pelvis={0.19: (25.0, 0.0, 0.0), 0.52: (3.0, 0.0, 0.0)}, spine={0.23: (16.0, 0.0, 0.0), 0.56: (0.0, 0.0, 0.0)},
        head={0.26: (16.0, 0.0, 0.0)}, shoulder={0.22: (-5.0, 5.0)}, wrist={0.12: (-10.0, 0.0, 30.0)},
        arm={0.23: (38.0, 20.0, 12.0, 42.0), 0.55: (-4.0, 13.0, 14.0, 24.0)},
        ankle_l={0.09: STAND["ankle_l"]}, ankle_r={0.10: STAND["ankle_r"]})


def moved(pose: Controls, forward: float) -> Controls:
    return plus(pose, controls(hips=Z * forward, foot=Z * forward, hand=Z * forward))


def cover_enter() -> Clip:
    """Brakes over two steps. The run fades out over the first, so the clip starts at full speed."""
    start, end = run(0.0), moved(COVER, COVER_DISTANCE)
    right_step = (0.085, 0.0, 1.33)
    braking = keyed(
        1.2, start, end,
        hips={0.12: (0.01, -0.095, 0.43), 0.30: (0.0, -0.085, 0.98), 0.45: (-0.02, -0.175, 1.35),
              0.62: (-0.01, -0.235, 1.68), 0.82: (0.01, -0.410, 1.94), 1.0: (0.0, -0.505, 2.015)},
        pelvis={0.30: (3.0, 6.0, 0.0), 0.62: (4.0, -7.0, 0.0), 0.98: (13.0, 0.0, 0.0)},
        spine={0.32: (2.0, -14.0, 0.0), 0.64: (9.0, 12.0, 0.0), 1.03: (18.0, 0.0, 0.0)}, head={1.05: (8.0, 0.0, 0.0)},
        foot_l={0.20: start["foot_l"], 0.33: (0.08, 0.20, 0.58), 0.48: (0.12, 0.13, 1.52), 0.63: end["foot_l"]},
        ankle_l={0.06: (0.0, 4.0), 0.10: (0.0, 4.0), 0.20: (-45.0, 4.0), 0.32: (-80.0, 4.0), 0.50: (-15.0, 8.0),
                 0.62: (14.0, 10.0), 0.72: end["ankle_l"]},
        foot_r={0.14: (0.09, 0.20, 0.38), 0.24: (0.09, 0.07, 1.10), 0.31: right_step, 0.60: right_step,
                0.73: (0.11, 0.06, 1.58), 0.88: end["foot_r"]},
        ankle_r={0.14: (-55.0, 4.0), 0.29: (13.0, 6.0), 0.37: (0.0, 6.0), 0.46: (0.0, 6.0), 0.62: (-40.0, 6.0),
                 0.76: (-54.0, 8.0)},
        arm_l={0.30: (22.0, 16.0, 20.0, 92.0), 0.62: (30.0, 26.0, 10.0, 78.0)},
        arm_r={0.30: (-32.0, 22.0, 10.0, 78.0), 0.66: (20.0, 26.0, 18.0, 76.0)},
        reach_l={0.60: 0.0, 0.92: 1.0}, fingers_l={0.40: start["fingers_l"], 0.80: end["fingers_l"]},
        **{name: {0.0: end[name]} for name in ("hand_l", "elbow_l", "point_l", "thumb_l")})

    def motion(time: float) -> Controls:
        phase, share = time / RUN_SECONDS, smoothstep(0.0, 0.26, time)
        running, braked = moved(run(phase), RUN.stride * phase), braking(time)
        return {name: value + share * (braked[name] - value) for name, value in running.items()}

    return Clip("cover_enter", 1.2, motion, rate=60)


def clips() -> list[Clip]:
    return [jump_start(), cycle("jump_air", 1.0, jump_air), jump_land(), cover_enter()]
