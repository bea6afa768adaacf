"""The binary FBX 7.4 container: a tree of named nodes with typed values."""
import struct
import zlib
from dataclasses import dataclass, field
from typing import Union

import numpy as np

from maths import Array

VERSION = 7400
END_OF_LIST = bytes(13)
# Readers built on Autodesk's SDK check that the file id, the creation time and the footer belong together.
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
CREATION_TIME = "1970-01-01 10:00:00:000"
FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
FOOTER_END = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")


class Long(int):
    """An integer stored in 64 bits."""


Value = Union[int, float, str, bytes, Array]


def encode_value(value: Value) -> bytes:
    if isinstance(value, np.ndarray):
        kind = {"float64": b"d", "float32": b"f", "int64": b"l", "int32": b"i"}[value.dtype.name]
        packed = value.nbytes > 256
        data = zlib.compress(value.tobytes(), 9) if packed else value.tobytes()
        return kind + struct.pack("<III", value.size, packed, len(data)) + data
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
    if isinstance(value, bytes):
        return b"R" + struct.pack("<I", len(value)) + value
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    return b"L" + struct.pack("<q", value) if isinstance(value, Long) else b"I" + struct.pack("<i", value)


@dataclass
class Node:
    name: str
    values: tuple[Value, ...] = ()
    children: list["Node"] = field(default_factory=list)

    def add(self, name: str, *values: Value) -> "Node":
        self.children.append(Node(name, values))
        return self.children[-1]

    def fields(self, **fields: Value) -> "Node":
        for name, value in fields.items():
            self.add(name, value)
        return self

    def properties(self, *rows: tuple[Value, ...]) -> "Node":
        self.add("Properties70").children += [Node("P", row) for row in rows]
        return self

    def write(self, out: bytearray) -> None:
        start, values = len(out), b"".join(map(encode_value, self.values))
        out += struct.pack("<IIIB", 0, len(self.values), len(values), len(self.name)) + self.name.encode() + values
        for child in self.children:
            child.write(out)
        if self.children or not self.values or self.name == "AnimationLayer":
            out += END_OF_LIST
        struct.pack_into("<I", out, start, len(out))


def encode(root: Node) -> bytes:
    out = bytearray(b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", VERSION))
    for node in root.children:
        node.write(out)
    out += END_OF_LIST + FOOTER_ID + bytes(4)
    out += bytes(16 - len(out) % 16) + struct.pack("<I", VERSION) + bytes(120) + FOOTER_END
    return bytes(out)
