"""Fails if a folder includes one that it must not, or if two files define one type."""
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

RUNTIME = [f"anim/runtime/{name}" for name in ("core", "pose", "modifiers", "graph", "gpu", "pack")]
OFFLINE = ["anim/offline/import", "anim/offline"]
APP = ["renderer/system", "renderer", "app/scene", "app/viewer", "app/commands"]

# Each may include only itself and those before it.
FOLDERS = ["anim/include", *RUNTIME, "anim/c", "anim/physics", "anim/platform", *OFFLINE, *APP]

# What the order would allow, but the folder must not see.
APART = {
    "anim/platform": [*RUNTIME, "anim/physics"],
    "anim/offline/import": [*RUNTIME, "anim/physics"],
    "anim/offline": ["anim/physics"],
    "anim/c": RUNTIME,
    "renderer/system": [*RUNTIME, "anim/physics", *OFFLINE],
    "renderer": [*RUNTIME, "anim/physics", "anim/platform", *OFFLINE],
    "app/scene": [*RUNTIME, "anim/physics", "anim/platform", *OFFLINE],
    "app/viewer": [*RUNTIME, "anim/physics"],
    "app/commands": [*RUNTIME, "anim/physics"],
}

# Outside headers, by how their paths start, and the only folders that may include them.
CONFINED = {
    ("hwy/",): ["anim/runtime/pose", "anim/runtime/modifiers", "anim/runtime/graph"],
    ("assimp/", "pugixml", "tiny_gltf", "yaml-cpp/", "zlib"): ["anim/offline/import"],
    ("unicode/",): ["anim/platform", "anim/offline/import", "renderer"],
    ("bt", "Bullet", "LinearMath/"): ["anim/physics"],
    ("nlohmann/",): [*OFFLINE, "app/scene"],
    ("fmt/", "thread", "future"): ["anim/platform", *OFFLINE, *APP],
    ("glad/",): ["renderer", "app/viewer"],
    ("EGL/", "fontconfig/"): ["renderer/system"],
    ("tbb/", "oneapi/"): ["app/scene"],
    ("GLFW/",): ["renderer/system", "app/viewer"],
    ("imgui",): ["app/viewer"],
    ("CLI/",): ["app/commands"],
    ("unistd.h", "sys/", "fcntl.h", "spawn.h", "poll.h", "windows.h", "io.h"): ["anim/platform"],
}


def owner(path):
    return next((folder for folder in FOLDERS if path.startswith(folder + "/")), path)


def folder_of(include):
    for base in ("anim/runtime/", "anim/offline/", "anim/include/", ""):
        if (ROOT / base / include).exists():
            return owner(base + include)
    return None


def include_faults(folder, text):
    for include in re.findall(r'^#include "(.+?)"', text, re.M):
        used = folder_of(include)
        if used and (used not in FOLDERS[:FOLDERS.index(folder) + 1] or used in APART.get(folder, [])):
            yield f"includes {include}, which {folder} must not use"
    for include in re.findall(r"^#include <(.+?)>", text, re.M):
        for starts, allowed in CONFINED.items():
            if include.startswith(starts) and folder not in allowed:
                yield f"includes <{include}>, which belongs to {', '.join(allowed)}"


def shared_types(text):
    """The linker merges the inline members of two types of one name, with no warning."""
    scopes = []
    for line in text.splitlines():
        if opened := re.match(r"namespace ?([\w:]*) \{", line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif (defined := re.match(r"(?:struct|class|enum class) (\w+)(?: final)?(?: : .*)? \{", line)) and all(scopes):
            yield "::".join([*scopes, defined[1]])


def main():
    faults = []
    definitions = defaultdict(set)
    for folder in FOLDERS:
        for path in sorted(path for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")):
            name, text = str(path.relative_to(ROOT)), path.read_text()
            faults += [f"{name} {fault}" for fault in include_faults(owner(name), text)]
            for type_name in shared_types(text):
                definitions[type_name].add(name)
    faults += [f"{name} is defined in {sorted(files)}" for name, files in definitions.items() if len(files) > 1]
    print(*faults, sep="\n")
    return 1 if faults or not definitions else 0


if __name__ == "__main__":
    sys.exit(main())
