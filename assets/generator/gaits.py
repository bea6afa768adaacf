"""Walking and running in place. The feet are laid down first, and the body rides above them."""
from dataclasses import replace

import numpy as np

from clip import Clip, cycle, plus
from maths import vec, wave
from rig import STAND, Controls, controls
from stances import CROUCH
from steps import Step

RUN_SECONDS = 0.7
WALK = Step(1.36, 0.60, 0.318,
            pitch={0.0: 18, 0.12: 0, 0.34: 0, 0.43: -4, 0.51: -17, 0.56: -32, 0.60: -52, 0.64: -68, 0.68: -70,
                   0.80: -22, 0.90: 6, 0.975: 20, 1.0: 18},
            swing={0.70: (0.008, 0.218, -0.315), 0.80: (0.020, 0.143, -0.030), 0.89: (0.014, 0.104, 0.240),
                   0.965: (0.003, 0.100, 0.322)})
RUN = Step(2.60, 0.30, 0.262,
           pitch={0.0: 9, 0.06: 0, 0.12: 0, 0.21: -14, 0.30: -47, 0.37: -86, 0.55: -104, 0.72: -68, 0.85: -14, 0.95: 11,
                  1.0: 9},
           swing={0.41: (0.010, 0.285, -0.560), 0.52: (0.020, 0.425, -0.526), 0.63: (0.030, 0.470, -0.360),
                  0.74: (0.035, 0.330, -0.085), 0.85: (0.025, 0.188, 0.210), 0.945: (0.008, 0.124, 0.322)},
           track=(0.055, 0.0), toes_out=4.0)
BACK_STEP = Step(1.00, 0.62, 0.348,
                 pitch={0.0: -26, 0.22: 0, 0.48: 0, 0.63: 14, 0.78: -8, 0.93: -30, 1.0: -26},
                 swing={0.72: (0.008, 0.108, -0.245), 0.82: (0.015, 0.140, 0.025), 0.93: (0.006, 0.145, 0.295)},
                 track=(0.085, 0.0))
SIDE_STEP = Step(0.86, 0.60, 0.240,
                 pitch={0.0: -8, 0.10: 0, 0.40: 0, 0.60: -26, 0.68: -30, 0.88: -8, 1.0: -8},
                 swing={0.70: (0.0, 0.165, -0.200), 0.80: (0.0, 0.145, 0.010), 0.92: (0.0, 0.112, 0.235)})
SNEAK = Step(0.96, 0.64, 0.330,
             pitch={0.0: 12, 0.12: 0, 0.32: 0, 0.52: -24, 0.64: -50, 0.70: -54, 0.84: -16, 0.96: 13, 1.0: 12},
             swing={0.74: (0.008, 0.205, -0.130), 0.84: (0.014, 0.150, 0.120), 0.95: (0.004, 0.105, 0.335)},
             track=(0.105, 0.0), toes_out=9.0)


def shortened(step: Step, share: float) -> Step:
    return replace(step, stride=step.stride * share, lead=step.lead * share,
                   swing={phase: (out, up, ahead * share) for phase, (out, up, ahead) in step.swing.items()})


def feet(left: Step, right: Step, phase: float) -> Controls:
    return {**left.at(phase, "_l"), **right.at(phase + 0.5, "_r")}


def walking_body(phase: float, vigour: float, drop: float) -> Controls:
    """Phase 0 is left foot-down. A negative `vigour` swings the arms for walking backward."""
    body = controls(
        hips=(0.019 * wave(phase, 0.30), -drop - 0.0177 * wave(2 * phase, 0.045), 0.004 * wave(2 * phase, 0.25)),
        pelvis=(3.0 + 0.6 * wave(2 * phase, 0.8), -5.5 * vigour * wave(phase, 0.01), 2.8 * wave(phase, 0.17)),
        spine=(-0.5 + 0.9 * wave(2 * phase, 0.25), 10.5 * vigour * wave(phase, 0.0), -3.8 * wave(phase, 0.19)),
        head=(2.0 + 0.7 * wave(2 * phase, 0.35), 0.8 * wave(phase, 0.08), 0.5 * wave(phase, 0.85)))
    for side, own in (("_l", phase), ("_r", phase + 0.5)):
        swing, trail, flop = (vigour * wave(own, peak) for peak in (0.51, 0.57, 0.68))
        body["shoulder" + side] = vec(-3.0 + 0.7 * wave(2 * own, 0.7), 3.0 * swing)
        body["arm" + side] = vec(-4.0 + 16.0 * swing, 11.5 - swing, 12.0 + 5.0 * swing, 26.0 + 12.0 * trail)
        body["wrist" + side] = vec(6.0 + 2.0 * flop, -2.0 + 6.0 * flop, 8.0)
        body["fingers" + side] = STAND["fingers_l"] + 0.03 * flop
    return {**STAND, **body}


def walk(phase: float) -> Controls:
    return {**walking_body(phase, 1.0, 0.0256), **feet(WALK, WALK, phase)}


def run(phase: float) -> Controls:
    """Phase 0 is left foot-down."""
    body = controls(
        hips=(0.010 * wave(phase, 0.17), -0.063 - 0.031 * wave(2 * phase, 0.325), 0.0),
        pelvis=(11.5 + 2.0 * wave(2 * phase, 0.75), -6.0 * wave(phase, 0.88), 3.5 * wave(phase, 0.14)),
        spine=(3.0 + 3.0 * wave(2 * phase, 0.32), 20.0 * wave(phase, 0.92), -4.5 * wave(phase, 0.15)),
        head=(4.0 + 1.3 * wave(2 * phase, 0.45), 1.5 * wave(phase, 0.98), 0.0), fingers=(0.80, 0.74, 0.75, 0.0))
    for side, own in (("_l", phase), ("_r", phase + 0.5)):
        swing = wave(own, 0.42)
        body["shoulder" + side] = vec(-1.0 + 1.6 * wave(2 * own, 0.95), 5.0 * swing)
        body["arm" + side] = vec(-8.0 + 39.0 * swing, 16.0 - 3.0 * swing, 12.0 + 6.0 * swing,
                                 90.0 + 15.0 * wave(own, 0.45) + 6.0 * wave(2 * own, 0.90))
        body["wrist" + side] = vec(-4.0, -4.0 + 6.0 * wave(own, 0.55), 10.0)
    return {**STAND, **body, **feet(RUN, RUN, phase)}


def directed(name: str, frames: int, step: Step, heading: float, hips_yaw: float, spacing: tuple[float, float],
             vigour: float, drop: float) -> Clip:
    """Walks towards `heading`, in degrees to the left, with the chest to the front.

    The hips turn part of the way, and `spacing` sets the left foot's path (left, forward) apart from the right's.
    """
    left = replace(step, heading=heading, toes_out=hips_yaw + 5.0, track=spacing)
    right = replace(step, heading=-heading, toes_out=5.0 - hips_yaw, track=(spacing[0], -spacing[1]))
    lean = vec(0.0, 0.0, -2.0 * np.sin(np.radians(heading)))
    turned = controls(pelvis=lean + (0.0, hips_yaw, 0.0), spine=(1.5, -0.85 * hips_yaw, 0.0), arm=(1.0, 3.5, 0.0, 7.0))
    return cycle(name, frames / 30,
                 lambda phase: {**plus(walking_body(phase, vigour, drop), turned), **feet(left, right, phase)})


def crouch_walk(phase: float) -> Controls:
    swing = wave(phase, 0.52)
    sway = controls(
        hips=(0.022 * wave(phase, 0.30), 0.085 - 0.010 * wave(2 * phase, 0.15), 0.06),
        pelvis=(0.0, -6.0 * wave(phase), 2.0 * wave(phase, 0.2)),
        spine=(1.2 * wave(2 * phase, 0.3), 9.0 * wave(phase, 0.02), -2.0 * wave(phase, 0.2)),
        arm_l=(11.0 * swing - 4.0, 3.0, 0.0, 6.0 * wave(phase, 0.6)),
        arm_r=(-11.0 * swing - 4.0, 3.0, 0.0, -6.0 * wave(phase, 0.6)))
    return {**plus(CROUCH, sway), **feet(SNEAK, SNEAK, phase)}


def clips() -> list[Clip]:
    made = [cycle("walk", 32 / 30, walk), cycle("run", RUN_SECONDS, lambda phase: run(phase + 0.5), rate=60),
            directed("walk_back", 30, BACK_STEP, 180.0, 0.0, (0.085, 0.0), -0.6, 0.031),
            cycle("crouch_walk", 32 / 30, crouch_walk)]
    for side, sign in (("left", 1.0), ("right", -1.0)):
        made += [
            directed(f"strafe_{side}", 26, SIDE_STEP, 90.0 * sign, 32.0 * sign, (0.125, -0.115 * sign), 0.35, 0.040),
            directed(f"walk_forward_{side}", 30, shortened(WALK, 0.86), 45.0 * sign, 24.0 * sign,
                     (0.085, -0.045 * sign), 0.8, 0.027),
            directed(f"walk_back_{side}", 30, BACK_STEP, 135.0 * sign, -20.0 * sign, (0.100, 0.040 * sign), -0.5,
                     0.040)]
    return made
