"""Starts, stops, pivots and turns on the spot. Each begins or ends in the idle's first pose or in a loop's stride."""
from clip import Clip
from footsteps import Move, Plant
from gaits import RUN, RUN_SECONDS, WALK

WALK_SECONDS = 32 / 30
WALK_SPEED, RUN_SPEED = WALK.stride / WALK_SECONDS, RUN.stride / RUN_SECONDS
AHEAD = {0.0: 0.0, 1.0: 0.0}
STILL = AHEAD


def standing_until(lifts: float, lands: float = -1.0, pivot: float = 0.0) -> Plant:
    return Plant(lands, lifts, pivot=pivot, stands=True)


def standing_from(lands: float) -> Plant:
    return Plant(lands, 9.0, stands=True)


def walking(*lands: float) -> list[Plant]:
    return [Plant(time, time + WALK.stance * WALK_SECONDS) for time in lands]


def running(*lands: float) -> list[Plant]:
    return [Plant(time, time + RUN.stance * RUN_SECONDS) for time in lands]


def starts() -> list[Move]:
    """The rear foot leaves first, and the front one pushes off."""
    return [
        Move("walk_start", 1.4, WALK, {0.0: 0.0, 0.35: 0.62 * WALK_SPEED, 0.85: WALK_SPEED}, {0.0: 0.0, 0.75: 1.0},
             {"_l": [standing_until(0.58, -0.05), *walking(1.0, 2.067)],
              "_r": [standing_until(0.09), Plant(0.48, 1.107), *walking(1.533)]}, AHEAD),
        Move("run_start", 1.4, RUN, {0.0: 0.0, 0.2: 0.26 * RUN_SPEED, 0.55: 0.76 * RUN_SPEED, 1.0: RUN_SPEED},
             {0.0: 0.0, 0.36: 1.0},
             {"_l": [standing_until(0.36, -0.05), Plant(0.64, 0.85), *running(1.33, 2.03)],
              "_r": [standing_until(0.07), Plant(0.33, 0.57), *running(0.98, 1.68)]}, AHEAD)]


def stops(name: str, first: str, second: str) -> list[Move]:
    """`first` lands where it will stand, and `second` closes up to it. The left foot stands further forward."""
    late = 0.0 if first == "_l" else 0.16
    return [
        Move(f"walk_stop_{name}", 1.7, WALK, {0.28 + 0.6 * late: WALK_SPEED, 1.08 + 0.4 * late: 0.0},
             {0.35: 1.0, 1.0: 0.12, 1.4: 0.0},
             {first: [*walking(-0.6), standing_from(0.467)],
              second: [*walking(-1.133), Plant(-0.067, 0.60), standing_from(1.02)]}, AHEAD),
        Move(f"run_stop_{name}", 1.9, RUN, {0.16: RUN_SPEED, 0.62: 0.44 * RUN_SPEED, 1.2 + late: 0.0},
             {0.35: 1.0, 0.9: 0.45, 1.6: 0.0},
             {first: [*running(-0.48), Plant(0.22, 0.47), standing_from(0.80)],
              second: [*running(-0.83, -0.13), Plant(0.52, 0.92), standing_from(1.25)]}, AHEAD)]


def pivots(name: str, inner: str, outer: str, sign: float) -> list[Move]:
    """The outer foot is planted ahead, toed in, and the body turns back over it."""
    return [
        Move(f"walk_pivot_{name}", 1.6, WALK, {0.1: WALK_SPEED, 0.52: 0.0, 1.02: -WALK_SPEED},
             {0.15: 1.0, 0.55: 0.45, 1.1: 1.0},
             {outer: [*walking(-0.733), Plant(0.33, 0.92, 55.0 * sign, 85.0 * sign), *walking(1.35, 2.417)],
              inner: [Plant(-0.2, 0.48, 0.0, 30.0 * sign), Plant(0.82, 1.45, 176.0 * sign), *walking(1.883)]},
             {0.16: 0.0, 0.58: 95.0 * sign, 1.05: 180.0 * sign}),
        Move(f"run_pivot_{name}", 1.5, RUN, {0.02: RUN_SPEED, 0.5: 0.0, 0.84: -0.7 * RUN_SPEED, 1.25: -RUN_SPEED},
             {0.15: 1.0, 0.5: 0.7, 0.8: 1.0},
             {outer: [*running(-0.25), Plant(0.38, 0.72, 75.0 * sign, 60.0 * sign), *running(1.0, 1.7)],
              inner: [*running(-0.6), Plant(0.10, 0.40, 8.0 * sign, 35.0 * sign), Plant(0.66, 0.90, 172.0 * sign),
                      *running(1.35, 2.05)]},
             {0.16: 0.0, 0.49: 92.0 * sign, 0.9: 180.0 * sign})]


def turns(name: str, inner: str, outer: str, sign: float) -> list[Move]:
    """The foot on the turning side opens the way."""
    return [
        Move(f"turn_{name}", 1.4, WALK, STILL, {0.0: 0.0, 0.5: 0.25, 1.2: 0.0},
             {inner: [standing_until(0.12), standing_from(0.48)],
              outer: [standing_until(0.55, -0.05, 20.0 * sign), standing_from(0.92)]}, {0.05: 0.0, 0.95: 90.0 * sign}),
        Move(f"turn_around_{name}", 1.7, WALK, STILL, {0.0: 0.0, 0.6: 0.3, 1.5: 0.0},
             {inner: [standing_until(0.10), Plant(0.45, 0.95, 100.0 * sign, 30.0 * sign), standing_from(1.27)],
              outer: [standing_until(0.50, -0.05, 30.0 * sign), standing_from(0.90)]}, {0.05: 0.0, 1.2: 180.0 * sign})]


def clips() -> list[Clip]:
    moves = starts()
    for name, own, other, sign in (("left", "_l", "_r", 1.0), ("right", "_r", "_l", -1.0)):
        moves += stops(name, own, other) + pivots(name, own, other, sign) + turns(name, own, other, sign)
    return [move.clip() for move in moves]
