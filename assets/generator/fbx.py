"""Writes the skin and every clip as one FBX: Y up, in metres."""
from collections import Counter

import numpy as np

from clip import Clip
from fbx_file import CREATION_TIME, FILE_ID, VERSION, Long, Node, Value, encode
from maths import Array
from rig import REST
from skeleton import JOINTS
from skin import Skin

TICKS_PER_SECOND = 46186158000
SCENE_ROOT = Long(0)
LINEAR_KEYS = 0x104
STILL = 1e-5


def euler_track(matrices: Array) -> Array:
    """XYZ angles for each matrix, taking whichever equivalent lies nearest the one before."""
    angles = np.degrees(np.column_stack([np.arctan2(matrices[:, 2, 1], matrices[:, 2, 2]),
                                         np.arcsin(np.clip(-matrices[:, 2, 0], -1.0, 1.0)),
                                         np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0])]))
    for before, now in zip(angles, angles[1:]):
        steps = (np.array([now, 180.0 + now * (1.0, -1.0, 1.0)]) - before + 180.0) % 360.0 - 180.0
        now[:] = before + steps[np.abs(steps).sum(axis=1).argmin()]
    return np.asarray(angles)


def time_span(prefix: str, seconds: float) -> list[tuple[Value, ...]]:
    return [(prefix + end, "KTime", "Time", "", Long(round(time * TICKS_PER_SECOND)))
            for end, time in (("Start", 0.0), ("Stop", seconds))]


class Scene:
    def __init__(self) -> None:
        self.objects, self.connections = Node("Objects"), Node("Connections")

    def new(self, kind: str, label: str, name: str, subtype: str = "") -> Node:
        return self.objects.add(kind, Long(1000 + len(self.objects.children)), f"{name}\x00\x01{label}", subtype)

    def link(self, child: Node, parent: Node | None, slot: str = "") -> Node:
        ends = (child.values[0], parent.values[0] if parent else SCENE_ROOT)
        self.connections.add("C", *(("OP", *ends, slot) if slot else ("OO", *ends)))
        return child


def add_joints(scene: Scene) -> dict[str, Node]:
    models: dict[str, Node] = {}
    for name, joint in JOINTS.items():
        local = REST.local(name)
        models[name] = scene.new("Model", "Model", name, "LimbNode").fields(Version=232).properties(
            ("InheritType", "enum", "", "", 1), ("DefaultAttributeIndex", "int", "Integer", "", 0),
            ("Lcl Translation", "Lcl Translation", "", "A", *local[:3, 3]),
            ("Lcl Rotation", "Lcl Rotation", "", "A", *euler_track(local[None])[0]))
        scene.link(models[name], models.get(joint.parent))
        attribute = scene.new("NodeAttribute", "NodeAttribute", name, "LimbNode")
        attribute.properties(("Size", "double", "Number", "", 3.0)).fields(TypeFlags="Skeleton")
        scene.link(attribute, models[name])
    return models


def add_geometry(scene: Scene, skin: Skin) -> Node:
    corners = skin.triangles.astype(np.int32)
    corners[:, 2] = ~corners[:, 2]  # Marks the end of each polygon.
    uvs, uv_indices = np.unique(skin.uvs.reshape(-1, 2), axis=0, return_inverse=True)
    geometry = scene.new("Geometry", "Geometry", "mannequin", "Mesh").fields(
        GeometryVersion=124, Vertices=skin.positions, PolygonVertexIndex=corners)
    geometry.add("LayerElementNormal", 0).fields(
        Version=101, Name="", MappingInformationType="ByVertice", ReferenceInformationType="Direct",
        Normals=skin.normals)
    geometry.add("LayerElementUV", 0).fields(
        Version=101, Name="uv", MappingInformationType="ByPolygonVertex", ReferenceInformationType="IndexToDirect",
        UV=uvs, UVIndex=uv_indices.astype(np.int32))
    geometry.add("LayerElementMaterial", 0).fields(
        Version=101, Name="", MappingInformationType="AllSame", ReferenceInformationType="IndexToDirect",
        Materials=np.zeros(1, dtype=np.int32))
    layer = geometry.add("Layer", 0).fields(Version=100)
    for element in ("Normal", "UV", "Material"):
        layer.add("LayerElement").fields(Type="LayerElement" + element, TypedIndex=0)
    return geometry


def add_material(scene: Scene, texture_files: tuple[str, str]) -> Node:
    material = scene.new("Material", "Material", "suit").fields(Version=102, ShadingModel="Phong", MultiLayer=0)
    material.properties(
        ("DiffuseColor", "Color", "", "A", 1.0, 1.0, 1.0), ("DiffuseFactor", "Number", "", "A", 1.0),
        ("SpecularColor", "Color", "", "A", 0.3, 0.3, 0.3), ("ShininessExponent", "Number", "", "A", 40.0))
    for file, slot in zip(texture_files, ("DiffuseColor", "NormalMap")):
        texture = scene.new("Texture", "Texture", slot).fields(
            Type="TextureVideoClip", Version=202, FileName=file, RelativeFilename=file)
        image = scene.new("Video", "Video", slot, "Clip").fields(Type="Clip", Filename=file, RelativeFilename=file)
        scene.link(image, scene.link(texture, material, slot))
    return material


def add_skin(scene: Scene, skin: Skin, texture_files: tuple[str, str], joints: dict[str, Node]) -> None:
    model = scene.link(scene.new("Model", "Model", "mannequin", "Mesh").fields(Version=232), None)
    model.properties(("InheritType", "enum", "", "", 1), ("DefaultAttributeIndex", "int", "Integer", "", 0))
    geometry = scene.link(add_geometry(scene, skin), model)
    scene.link(add_material(scene, texture_files), model)
    deformer = scene.link(scene.new("Deformer", "Deformer", "skin", "Skin").fields(Version=101), geometry)
    bind = scene.new("Pose", "Pose", "bind", "BindPose")
    bind.fields(Type="BindPose", Version=100, NbPoseNodes=len(joints) + 1)
    bind.add("PoseNode").fields(Node=model.values[0], Matrix=np.eye(4))
    for (name, joint), weights in zip(joints.items(), skin.weights.T):
        cluster = scene.new("Deformer", "SubDeformer", name, "Cluster").fields(
            Version=100, Indexes=np.flatnonzero(weights).astype(np.int32), Weights=weights[weights > 0.0],
            Transform=np.linalg.inv(REST.model(name)).T, TransformLink=REST.model(name).T)
        scene.link(joint, scene.link(cluster, deformer))
        bind.add("PoseNode").fields(Node=joint.values[0], Matrix=REST.model(name).T)


def add_curves(scene: Scene, label: str, clip_times: Array, track: Array, rest: Array) -> Node:
    group = scene.new("AnimationCurveNode", "AnimCurveNode", label)
    group.properties(*((f"d|{axis}", "Number", "", "A", value) for axis, value in zip("XYZ", track[0])))
    for axis, values, at_rest in zip("XYZ", track.T, rest):
        if axis != "X" and np.abs(values - at_rest).max() < STILL:
            continue  # Most joints are hinges about X, and each curve left out makes the file quicker to read.
        keys = [0, -1] if np.ptp(values) < STILL else list(range(len(values)))
        times, values = clip_times[keys], values[keys]
        curve = scene.new("AnimationCurve", "AnimCurve", "").fields(
            Default=values[0], KeyVer=4008, KeyTime=np.round(times * TICKS_PER_SECOND).astype(np.int64),
            KeyValueFloat=values.astype(np.float32), KeyAttrFlags=np.array([LINEAR_KEYS], dtype=np.int32),
            KeyAttrDataFloat=np.zeros(4, dtype=np.float32), KeyAttrRefCount=np.array([len(times)], dtype=np.int32))
        scene.link(curve, group, f"d|{axis}")
    return group


def add_take(scene: Scene, clip: Clip, joints: dict[str, Node]) -> None:
    stack = scene.new("AnimationStack", "AnimStack", clip.name)
    stack.properties(*time_span("Local", clip.seconds), *time_span("Reference", clip.seconds))
    layer = scene.link(scene.new("AnimationLayer", "AnimLayer", clip.name), stack)
    for name, joint in joints.items():
        matrices = np.array([pose.local(name) for pose in [REST, *clip.poses]])
        tracks = {"Rotation": euler_track(matrices)}
        if not JOINTS[name].parent:
            tracks["Translation"] = matrices[:, :3, 3]
        for part, track in tracks.items():
            curves = add_curves(scene, part[0], clip.times, track[1:], track[0])
            scene.link(scene.link(curves, layer), joint, f"Lcl {part}")


def preamble(objects: Node) -> Node:
    root = Node("")
    root.add("FBXHeaderExtension").fields(FBXHeaderVersion=1003, FBXVersion=VERSION, Creator="Sinew")
    root.fields(FileId=FILE_ID, CreationTime=CREATION_TIME, Creator="Sinew")
    axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
    root.add("GlobalSettings").fields(Version=1000).properties(
        *((name, "int", "Integer", "", value) for name, value in axes.items()),
        ("UnitScaleFactor", "double", "Number", "", 100.0), ("TimeMode", "enum", "", "", 6),
        ("CustomFrameRate", "double", "Number", "", 30.0))
    root.add("Documents").fields(Count=1).add("Document", Long(1), "Scene", "Scene").fields(RootNode=SCENE_ROOT)
    root.add("References")
    definitions = root.add("Definitions").fields(Version=100, Count=len(objects.children))
    for kind, count in Counter(node.name for node in objects.children).items():
        definitions.add("ObjectType", kind).fields(Count=count)
    return root


def document(skin: Skin, texture_files: tuple[str, str], clips: list[Clip]) -> bytes:
    scene = Scene()
    joints = add_joints(scene)
    add_skin(scene, skin, texture_files, joints)
    for clip in clips:
        add_take(scene, clip, joints)
    root = preamble(scene.objects)
    root.children += [scene.objects, scene.connections]
    return encode(root)
