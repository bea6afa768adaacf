"""Loops on the spot: standing, crouching, aiming, and drift to add to any of them."""
from clip import Clip, cycle, plus
from maths import smoothstep, turn, vec, wave
from rig import STAND, Controls, controls, solve_trunk

CROUCH = {**STAND, **controls(
    hips=(0.0, -0.370, -0.130), pelvis=(27.0, 0.0, 0.0), spine=(13.0, 0.0, 0.0), head=(5.0, 0.0, 0.0),
    shoulder=(-2.0, 5.0), arm=(36.0, 21.0, 18.0, 80.0), wrist=(10.0, -6.0, 25.0), fingers=(0.45, 0.38, 0.45, 0.1),
    foot_l=(0.150, 0.0, 0.090), foot_r=(0.150, 0.0, -0.190), ankle_l=(0.0, 10.0), ankle_r=(-24.0, 14.0), knee=3.0)}
COVER = {**CROUCH, **controls(
    hips=(0.0, -0.490, 0.0), pelvis=(10.0, 0.0, 0.0), spine=(14.0, 0.0, 0.0), head=(2.0, 0.0, 0.0),
    foot_l=(0.170, 0.0, 0.150), foot_r=(0.130, 0.0, -0.200), ankle_r=(-48.0, 10.0), knee=20.0,
    arm_r=(12.0, 24.0, 26.0, 88.0), arm_l=(60.0, 22.0, 15.0, 85.0), wrist_l=(-30.0, 0.0, 70.0),
    # The left palm rests on the wall, 0.45 m ahead.
    reach_l=1.0, hand_l=(0.270, 0.790, 0.424), elbow_l=(0.6, -1.0, -0.2), point_l=(-0.15, 1.0, 0.06),
    thumb_l=(-1.0, 0.0, 0.0), fingers_l=(0.02, 0.02, 0.0, 0.7))}


def rise(phase: float, delay: float = 0.0) -> float:
    """A swell of height 1 and period 1 that is 0 at phase 0."""
    return (wave(0.0, delay) - wave(phase, delay)) / 2.0


def breathing(phase: float) -> Controls:
    breath, after = rise(phase), rise(phase, 0.08)
    return controls(spine=(-2.0 * breath, 0.0, 0.0), pelvis=(0.5 * breath, 0.0, 0.0), head=(-0.9 * after, 0.0, 0.0),
                    shoulder=(1.8 * after, -1.2 * breath), arm=(-1.0 * after, 0.9 * after, 0.0, 1.8 * after))


def idle(phase: float) -> Controls:
    """Two breaths, and one shift of weight from foot to foot."""
    shift, late = wave(phase, 0.25), wave(phase, 0.30) - wave(0.0, 0.30)
    glance = float(smoothstep(0.16, 0.30, phase) - 1.7 * smoothstep(0.48, 0.66, phase)
                   + 0.7 * smoothstep(0.80, 0.96, phase))
    sway = controls(hips=(0.021 * shift, -0.0025 * shift * shift, 0.004 * rise(phase)),
                    pelvis=(0.0, 1.5 * late, 2.0 * shift), spine=(0.0, glance - 1.2 * late, -2.8 * shift),
                    head=(0.0, 6.0 * glance, 0.6 * late), arm_l=(0.8 * late, 1.6 * shift, 0.0, 0.0),
                    arm_r=(-0.8 * late, -1.6 * shift, 0.0, 0.0), fingers=vec(0.04, 0.05, 0.03, 0.0) * rise(phase, 0.2))
    return plus(plus(STAND, sway), breathing(2.0 * phase))


def waiting(name: str, pose: Controls) -> Clip:
    def at_phase(phase: float) -> Controls:
        sway = controls(hips=(0.006 * wave(phase, 0.25), 0.006 * rise(phase), 0.0),
                        head=(0.0, 4.0 * wave(phase, 0.25), 0.0))
        return plus(plus(pose, sway), breathing(phase))

    return cycle(name, 3.0, at_phase)


def noise(phase: float) -> Controls:
    def drift(seed: float) -> float:
        return sum(rise(beats * phase, seed * beats * 0.618 + seed * seed) * size
                   for beats, size in ((1, 1.0), (2, 0.8), (3, 0.6), (5, 0.25)))

    return plus(STAND, controls(
        spine=(1.6 * drift(0.3), 2.4 * drift(1.1), 1.3 * drift(1.7)),
        head=(2.2 * drift(2.2), 4.0 * drift(2.9), drift(3.4)),
        shoulder_l=(drift(4.1), drift(4.6)), shoulder_r=(drift(5.2), drift(5.8)),
        arm_l=(1.5 * drift(6.3), 0.6 * drift(6.9), 0.0, 2.5 * drift(7.4)),
        arm_r=(1.5 * drift(8.2), 0.6 * drift(8.8), 0.0, 2.5 * drift(9.3))))


def aim(yaw: float, up: float) -> Controls:
    """Both forefingers point along the aim. Only joints above the hips move, so it layers over any gait."""
    pose = {**STAND, **controls(spine=(4.0 - 0.50 * up, 0.72 * yaw, 0.0), head=(4.0 - 0.9 * up, yaw, 0.0),
                                shoulder=(6.0 + 0.08 * up, 12.0), reach=1.0, fingers=(0.80, 0.03, 0.35, 0.0))}
    trunk, towards = solve_trunk(pose), turn((-up, yaw, 0.0))
    between_shoulders = trunk.positions["spine_03"] + trunk.carried("spine_03") @ vec(0.0, 0.14, 0.0)
    for side, sign in (("_l", 1.0), ("_r", -1.0)):
        own = vec(sign, 1.0, 1.0)
        pose["hand" + side] = own * (between_shoulders + towards @ (own * (0.040, 0.0, 0.490)))
        for name, direction in (("point", (-0.12, 0.0, 1.0)), ("thumb", (0.0, 1.0, 0.0)), ("elbow", (0.7, -1.0, 0.0))):
            pose[name + side] = own * (towards @ (own * direction))
    return pose


def clips() -> list[Clip]:
    return [cycle("idle", 8.0, idle), waiting("crouch_idle", CROUCH), waiting("cover_idle", COVER),
            cycle("noise", 4.0, noise), Clip("aim", 1.0, lambda _: aim(0.0, 0.0)),
            Clip("aim_yaw", 1.0, lambda time: aim(120.0 * time - 60.0, 0.0)),
            Clip("aim_pitch", 1.0, lambda time: aim(0.0, 90.0 * time - 45.0))]
