"""Generates the default character into assets/character.

usage: blender --background --python-exit-code 1 --python assets/generator/generate.py
"""
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))  # Blender does not look for modules beside a script.

import actions  # noqa: E402
import checks  # noqa: E402
import collada  # noqa: E402
import fbx  # noqa: E402
import gaits  # noqa: E402
import gestures  # noqa: E402
import manoeuvres  # noqa: E402
import recoveries  # noqa: E402
import stances  # noqa: E402
import texture  # noqa: E402
import topology  # noqa: E402
from ponytail import with_ponytail  # noqa: E402
from skin import Skin  # noqa: E402
from weights import skin_weights  # noqa: E402

TEXTURE_FILES = ("mannequin.png", "mannequin_normal.png")
COLLADA_CLIPS = ("idle", "walk", "run")


def build_skin() -> Skin:
    vertices, quads = topology.half_mesh()
    triangles, uvs = topology.triangulate(vertices, quads, topology.unwrap(vertices, quads))
    vertices, triangles, uvs = topology.mirror(vertices, triangles, uvs)
    return Skin(vertices, triangles, uvs, skin_weights(vertices, triangles))


def main() -> None:
    body = build_skin()
    skin = with_ponytail(body)
    clips = [clip for module in (stances, gaits, actions, gestures, recoveries, manoeuvres) for clip in module.clips()]
    if faults := checks.faults(skin, body, clips):
        raise RuntimeError("nothing was written:\n" + "\n".join(faults))
    files = {"fbx/mannequin.fbx": fbx.document(skin, TEXTURE_FILES, clips),
             "collada/mannequin.dae": collada.model_document(skin, TEXTURE_FILES)}
    for name, image in zip(TEXTURE_FILES, texture.bake(body)):
        files[f"fbx/{name}"] = files[f"collada/{name}"] = texture.png(image)
    files.update({f"collada/{clip.name}.dae": collada.clip_document(clip)
                  for clip in clips if clip.name in COLLADA_CLIPS})
    for name, content in files.items():
        path = HERE.parent / "character" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        print(f"{name}: {len(content) // 1000} kB")


if __name__ == "__main__":
    main()
