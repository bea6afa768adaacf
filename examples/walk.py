"""Walks a baked character through the C interface. usage: walk.py LIBRARY PACK"""
import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_float, c_int32, c_size_t, c_void_p

EVENT = 3  # SINEW_EVENT


class Placement(ctypes.Structure):
    _fields_ = [("position", c_float * 3), ("heading", c_float)]


class Event(ctypes.Structure):
    _fields_ = [("id", c_int32), ("offset", c_float), ("weight", c_float), ("clip", c_int32), ("layer", c_int32),
                ("duration", c_float), ("value", c_float)]


def main(library: str, pack: str) -> None:
    sinew = ctypes.CDLL(library)
    sinew.sinew_last_error.restype = sinew.sinew_name.restype = sinew.sinew_state.restype = c_char_p
    sinew.sinew_walk_speed.restype = c_float
    sinew.sinew_events.restype = POINTER(Event)

    def check(status: int) -> None:
        if status != 0:
            sys.exit(sinew.sinew_last_error().decode())

    character, hero, workspace = c_void_p(), c_void_p(), c_void_p()
    check(sinew.sinew_load_pack(pack.encode(), byref(character)))
    check(sinew.sinew_new_instance(character, byref(hero)))
    check(sinew.sinew_new_workspace(character, byref(workspace)))

    count = c_size_t()
    for _ in range(120):
        check(sinew.sinew_go(hero, c_float(0), c_float(sinew.sinew_walk_speed(character)), c_float(1 / 60)))
        check(sinew.sinew_update(hero, c_double(1 / 60)))
        check(sinew.sinew_evaluate(hero, workspace, None))
        for event in sinew.sinew_events(hero, byref(count))[:count.value]:
            print(sinew.sinew_name(character, EVENT, event.id).decode())

    placement = Placement()
    check(sinew.sinew_get_placement(hero, byref(placement)))
    print(f"{sinew.sinew_state(hero).decode()}: {placement.position[2]:.2f} m")
    sinew.sinew_free_workspace(workspace)
    sinew.sinew_free_instance(hero)
    sinew.sinew_free_character(character)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
