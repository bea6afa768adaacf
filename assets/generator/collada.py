"""Writes Collada 1.4.1: one file for the skinned model, and one with the skeleton alone for each clip."""
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

from clip import Clip
from rig import REST
from skeleton import JOINTS
from skin import Skin


def numbers(values: ArrayLike) -> str:
    return " ".join(f"{value:.7g}" for value in np.round(np.ravel(values), 6) + 0.0)


def add(parent: Element, path: str, text: str | None = None, **attributes: object) -> Element:
    """Adds nested elements, and gives the text and attributes to the innermost."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update({name: str(value) for name, value in attributes.items()})
    return parent


def add_source(parent: Element, name: str, text: str, parameters: str, kind: str = "float") -> str:
    source, count = add(parent, "source", id=name), len(text.split())
    stride = 16 if kind == "float4x4" else len(parameters.split())
    add(source, "Name_array" if kind == "name" else "float_array", text, id=f"{name}-array", count=count)
    accessor = add(source, "technique_common/accessor", source=f"#{name}-array", count=count // stride, stride=stride)
    for parameter in parameters.split():
        add(accessor, "param", name=parameter, type=kind)
    return f"#{name}"


def add_inputs(parent: Element, indexed: bool, **sources: str) -> None:
    for offset, (semantic, source) in enumerate(sources.items()):
        add(parent, "input", None, semantic=semantic, source=source, **({"offset": offset} if indexed else {}))


def add_material(root: Element, texture_files: tuple[str, str]) -> None:
    images = add(root, "library_images")
    profile = add(add(root, "library_effects/effect", id="suit-effect"), "profile_COMMON")
    for use, file in zip(("suit", "normal"), texture_files):
        add(add(images, "image", id=f"{use}-image"), "init_from", file)
        add(add(add(profile, "newparam", sid=f"{use}-surface"), "surface", type="2D"), "init_from", f"{use}-image")
        add(add(profile, "newparam", sid=f"{use}-sampler"), "sampler2D/source", f"{use}-surface")
    technique = add(profile, "technique", sid="common")
    phong = add(technique, "phong")
    add(phong, "diffuse/texture", texture="suit-sampler", texcoord="uv")
    add(phong, "specular/color", "0.3 0.3 0.3 1")
    add(phong, "shininess/float", "40")
    bump = add(add(technique, "extra/technique", profile="FCOLLADA"), "bump", bumptype="NORMALMAP")
    add(bump, "texture", texture="normal-sampler", texcoord="uv")
    add(add(root, "library_materials/material", id="suit", name="suit"), "instance_effect", url="#suit-effect")


def add_geometry(root: Element, skin: Skin) -> None:
    mesh = add(add(root, "library_geometries/geometry", id="mesh", name="mannequin"), "mesh")
    distinct_uvs, uv_indices = np.unique(skin.uvs.reshape(-1, 2), axis=0, return_inverse=True)
    positions = add_source(mesh, "positions", numbers(skin.positions), "X Y Z")
    normals = add_source(mesh, "normals", numbers(skin.normals), "X Y Z")
    uvs = add_source(mesh, "uvs", numbers(distinct_uvs), "S T")
    add_inputs(add(mesh, "vertices", id="vertices"), False, POSITION=positions)
    triangles = add(mesh, "triangles", material="suit", count=len(skin.triangles))
    add_inputs(triangles, True, VERTEX="#vertices", NORMAL=normals, TEXCOORD=uvs)
    add(triangles, "p", numbers(np.column_stack([skin.triangles.ravel(), skin.triangles.ravel(), uv_indices.ravel()])))


def add_controller(root: Element, skin: Skin) -> None:
    element = add(add(root, "library_controllers/controller", id="skin"), "skin", source="#mesh")
    add(element, "bind_shape_matrix", numbers(np.eye(4)))
    vertices, joints = np.nonzero(skin.weights)
    names = add_source(element, "joints", " ".join(JOINTS), "JOINT", "name")
    binds = add_source(element, "binds", numbers(np.linalg.inv([REST.model(name) for name in JOINTS])), "TRANSFORM",
                       "float4x4")
    weights = add_source(element, "weights", numbers(skin.weights[vertices, joints]), "WEIGHT")
    add_inputs(add(element, "joints"), False, JOINT=names, INV_BIND_MATRIX=binds)
    influences = add(element, "vertex_weights", count=len(skin.positions))
    add_inputs(influences, True, JOINT=names, WEIGHT=weights)
    add(influences, "vcount", numbers(np.bincount(vertices)))
    add(influences, "v", numbers(np.column_stack([joints, np.arange(len(joints))])))


def add_skeleton(root: Element) -> Element:
    nodes = {"": add(root, "library_visual_scenes/visual_scene", id="scene")}
    for name, joint in JOINTS.items():
        nodes[name] = add(nodes[joint.parent], "node", id=name, name=name, sid=name, type="JOINT")
        add(nodes[name], "matrix", numbers(REST.local(name)), sid="transform")
    add(root, "scene/instance_visual_scene", url="#scene")
    return nodes[""]


def new_document() -> Element:
    root = Element("COLLADA", xmlns="http://www.collada.org/2005/11/COLLADASchema", version="1.4.1")
    asset = add(root, "asset")
    add(asset, "contributor/authoring_tool", "Sinew")
    for stamp in ("created", "modified"):  # Required, and fixed so that the output is repeatable.
        add(asset, stamp, "1970-01-01T00:00:00")
    add(asset, "unit", name="meter", meter=1)
    add(asset, "up_axis", "Y_UP")
    return root


def serialised(root: Element) -> bytes:
    indent(root, " ")
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def model_document(skin: Skin, texture_files: tuple[str, str]) -> bytes:
    root = new_document()
    add_material(root, texture_files)
    add_geometry(root, skin)
    add_controller(root, skin)
    node = add(add_skeleton(root), "node", id="mannequin", name="mannequin")
    instance = add(node, "instance_controller", url="#skin")
    add(instance, "skeleton", "#hips")
    material = add(instance, "bind_material/technique_common/instance_material", symbol="suit", target="#suit")
    add(material, "bind_vertex_input", semantic="uv", input_semantic="TEXCOORD", input_set=0)
    return serialised(root)


def clip_document(clip: Clip) -> bytes:
    root = new_document()
    take = add(root, "library_animations/animation", id=clip.name, name=clip.name)
    for name in JOINTS:
        animation = add(take, "animation", id=f"{name}-keys")
        matrices = numbers([pose.local(name) for pose in clip.poses])
        sources = {
            "INPUT": add_source(animation, f"{name}-times", numbers(clip.times), "TIME"),
            "OUTPUT": add_source(animation, f"{name}-matrices", matrices, "TRANSFORM", "float4x4"),
            "INTERPOLATION": add_source(animation, f"{name}-modes", " ".join(["LINEAR"] * len(clip.times)),
                                        "INTERPOLATION", "name")}
        add_inputs(add(animation, "sampler", id=f"{name}-sampler"), False, **sources)
        add(animation, "channel", source=f"#{name}-sampler", target=f"{name}/transform")
    add_skeleton(root)
    return serialised(root)
