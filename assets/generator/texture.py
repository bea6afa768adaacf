"""Bakes the suit's design into an image, by asking it for the colour at each texel's place on the body."""
import struct
import zlib

import numpy as np

from anatomy import body
from maths import Array, length, unit
from skin import Skin
from suit import paint

SIZE = 2048


def occlusion(skin: Skin) -> Array:
    """Per vertex, 1 in the open and less in creases."""
    normals = skin.normals
    blocked = sum(np.clip(1.0 - body(skin.positions + normals * reach) / reach, 0.0, 1.0) for reach in (0.015, 0.04))
    return np.asarray(1.0 - 0.22 * blocked)


def rasterise(uvs: Array, corner_values: Array) -> tuple[Array, Array]:
    """Which texels the triangles cover, and the values interpolated there."""
    covered = np.zeros((SIZE, SIZE), dtype=bool)
    image = np.zeros((SIZE, SIZE, corner_values.shape[2]))
    for corners, values in zip(uvs * (SIZE, -SIZE) + (-0.5, SIZE - 0.5), corner_values):
        low, high = np.ceil(corners.min(axis=0)).astype(int), np.floor(corners.max(axis=0)).astype(int) + 1
        columns, rows = (grid.ravel() for grid in np.mgrid[low[0]:high[0], low[1]:high[1]])
        shares = np.column_stack([columns, rows, np.ones(len(rows))]) @ np.linalg.pinv(
            np.column_stack([corners, np.ones(3)]))
        inside = shares.min(axis=1) > -1e-6
        covered[rows[inside], columns[inside]] = True
        image[rows[inside], columns[inside]] = shares[inside] @ values
    return covered, image[covered]


def bleed(image: Array, covered: Array, texels: int) -> None:
    """Spreads each island's edge outward, so that filtering and mipmaps show no seams."""
    for _ in range(texels):
        for axis, step in ((0, 1), (0, -1), (1, 1), (1, -1)):
            rows, columns = np.nonzero(np.roll(covered, step, axis) & ~covered)
            image[rows, columns] = image[(rows - step * (axis == 0)) % SIZE, (columns - step * (axis == 1)) % SIZE]
            covered[rows, columns] = True


def slopes(field: Array, covered: Array, axis: int) -> Array:
    """Of the relief along one axis of the image. `field` has each texel's place on the body, then its relief."""
    def neighbour(step: int) -> Array:
        is_covered = np.roll(covered, step, axis)[covered, None]
        return np.where(is_covered, np.roll(field, step, axis)[covered], field[covered])

    change = neighbour(-1) - neighbour(1)
    return np.asarray(np.clip(change[:, 3] / np.maximum(length(change[:, :3]), 1e-5), -0.9, 0.9))


def to_image(texels: Array, covered: Array, ground: tuple[int, int, int]) -> Array:
    image = np.full((SIZE, SIZE, 3), ground, dtype=np.uint8)
    image[covered] = np.clip(np.round(texels), 0, 255)
    bleed(image, covered.copy(), 24)
    return image


def bake(skin: Skin) -> tuple[Array, Array]:
    """The colours, in 8-bit sRGB, and the normal map. Both have their top row first."""
    left = skin.positions[skin.triangles].mean(axis=1)[:, 0] > 0.0
    per_vertex = np.column_stack([skin.positions, occlusion(skin)])
    covered, texels = rasterise(skin.uvs[left], per_vertex[skin.triangles[left]])
    canvas = paint(texels[:, :3])
    field = np.zeros((SIZE, SIZE, 4))
    field[covered] = np.column_stack([texels[:, :3], canvas.relief])
    normals = unit(np.column_stack([-slopes(field, covered, 1), slopes(field, covered, 0), np.ones(len(texels))]))
    # Steps of four keep the file small, and do not show.
    return (to_image(canvas.colours * texels[:, 3:], covered, (110, 110, 110)),
            to_image(128.0 + 4.0 * np.round(32.0 * normals), covered, (128, 128, 255)))


def png(image: Array) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = image.shape
    unfiltered_rows = np.insert(image.reshape(height, -1), 0, 0, axis=1)  # Quickest to decode, and small for flat art.
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(unfiltered_rows.tobytes(), 9)) + chunk(b"IEND", b""))
