"""The steps that need Blender: an even quad mesh of the left half, and its UV layout."""
from typing import Any

import bmesh
import bpy
import numpy as np

from anatomy import body
from fields import project
from maths import Array, length
from skeleton import WRIST_ALONG, to_arm
from skin import neighbour_mean
from surface import enlarged_surface, true_size

CELL = 0.007
QUADS = 8600
SEED = 3  # QuadriFlow is erratic: after a change of shape, try a few seeds and keep the most even mesh.


def new_object(vertices: Array, faces: Array) -> Any:
    """A mesh object, alone in the scene and active."""
    for other in list(bpy.data.objects):
        bpy.data.objects.remove(other)
    mesh = bpy.data.meshes.new("skin")
    mesh.from_pydata(vertices.tolist(), [], faces.tolist())
    item = bpy.data.objects.new("skin", mesh)
    bpy.context.collection.objects.link(item)
    bpy.context.view_layer.objects.active = item
    item.select_set(True)
    return item


def open_edge_vertices(quads: Array) -> Array:
    edges = np.sort(np.column_stack([quads.ravel(), np.roll(quads, 1, axis=1).ravel()]), axis=1)
    distinct, uses = np.unique(edges, axis=0, return_counts=True)
    return np.asarray(np.unique(distinct[uses == 1]))


def half_mesh() -> tuple[Array, Array]:
    """Vertices and quads of the left half. Its open edge lies exactly on x = 0."""
    vertices, quads = enlarged_surface(body, CELL)
    scale = 10.0  # QuadriFlow takes very short edges for a damaged mesh.
    item = new_object(vertices * scale, quads)
    bpy.ops.object.modifier_apply(modifier=item.modifiers.new("even out", "SMOOTH").name)
    item.data.use_mirror_x = True
    bpy.ops.object.quadriflow_remesh(target_faces=QUADS, use_mesh_symmetry=True, use_preserve_boundary=True, seed=SEED)
    if len(item.data.polygons) > 2 * QUADS:
        raise RuntimeError("QuadriFlow refused the surface; try another cell size")
    vertices = np.array([vertex.co for vertex in item.data.vertices]) / scale
    quads = np.array([face.vertices for face in item.data.polygons if face.center.x > 0.0])
    used, corners = np.unique(quads.ravel(), return_inverse=True)
    vertices, quads = true_size(vertices[used]), corners.reshape(-1, 4)
    middle = open_edge_vertices(quads)
    if vertices[middle, 0].max() > 0.02:
        raise RuntimeError("QuadriFlow left a hole in the skin; try another seed")
    for relaxation in (0.4, 0.4, 0.4, 0.0):
        vertices += relaxation * (neighbour_mean(vertices, quads) - vertices)
        vertices[middle, 0] = 0.0
        vertices = project(body, vertices)
    return vertices, quads


def islands(centres: Array) -> Array:
    """A number for each face; faces with the same number unwrap together."""
    x, y, z = centres.T
    along, up, forward = to_arm(centres).T
    on_arm = (along > 0.10) & (np.hypot(up, forward) < 0.15) & (x > 0.21)
    hand_middle = np.interp(along - WRIST_ALONG, (0.10, 0.14, 0.19), (0.001, -0.002, -0.016)) - 0.7 * np.clip(
        forward - 0.03, 0.0, 0.04) * (along < WRIST_ALONG + 0.105)
    return np.select([on_arm & (along > WRIST_ALONG), on_arm, y > 1.51, y < 0.008, y < 0.13, y < 0.49, y < 0.86],
                     [0 + (up > hand_middle), 2 + (up > 0.0), 4, 5, 6 + (x > 0.104), 8 + (z > -0.01), 10 + (z > 0.0)],
                     12 + (z > -0.02))


def unwrap(vertices: Array, quads: Array) -> Array:
    """UVs for each corner of each quad."""
    item = new_object(vertices, quads)
    island = islands(vertices[quads].mean(axis=1))
    bpy.ops.object.mode_set(mode="EDIT")
    for edge in bmesh.from_edit_mesh(item.data).edges:
        edge.seam = len({island[face.index] for face in edge.link_faces}) > 1
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.unwrap(method="ANGLE_BASED", margin=0.012)
    bpy.ops.uv.select_all(action="SELECT")
    bpy.ops.uv.average_islands_scale()
    bpy.ops.uv.pack_islands(rotate=True, margin=0.012)
    bpy.ops.object.mode_set(mode="OBJECT")
    return np.array([corner.uv for corner in item.data.uv_layers[0].data]).reshape(-1, 4, 2)


def triangulate(vertices: Array, quads: Array, uvs: Array) -> tuple[Array, Array]:
    """Cuts each quad along the diagonal that stays nearer the true surface, or the shorter where both do."""
    def cost(a: Array, b: Array) -> Array:
        return np.asarray(np.abs(body((a + b) / 2.0)) + 0.1 * length(a - b))

    a, b, c, d = vertices[quads.T]
    corners = np.where((cost(a, c) <= cost(b, d))[:, None], [0, 1, 2, 0, 2, 3], [1, 2, 3, 1, 3, 0])
    rows = np.arange(len(quads))[:, None]
    return quads[rows, corners].reshape(-1, 3), uvs[rows, corners].reshape(-1, 3, 2)


def mirror(vertices: Array, triangles: Array, uvs: Array) -> tuple[Array, Array, Array]:
    """Adds the right half, joined to the left along x = 0."""
    off_middle = vertices[:, 0] != 0.0
    twin = np.where(off_middle, len(vertices) + np.cumsum(off_middle) - 1, np.arange(len(vertices)))
    return (np.concatenate([vertices, vertices[off_middle] * (-1.0, 1.0, 1.0)]),
            np.concatenate([triangles, twin[triangles[:, ::-1]]]), np.concatenate([uvs, uvs[:, ::-1]]))
