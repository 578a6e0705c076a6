"""Run inside Blender: its importers put each file's bones where we do. Errors are shares of a character's size."""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from known_failures import Result, conclude

sys.path.append(str(Path(__file__).parent))
samples: Any = importlib.import_module("samples")
bpy: Any = importlib.import_module("bpy")
# Blender 3.4's glTF importer uses a name that numpy has dropped.
vars(np).setdefault("bool", bool)
# Its BVH importer opens files in a mode that Python has dropped.
vars(importlib.import_module("io_anim_bvh.import_bvh"))["open"] = lambda path, _mode: Path(path).open()  # noqa: SIM115

FRAMES_A_SECOND = 60


def bones(path: Path, seconds: float) -> dict[str, Any]:
    """Each bone's head in the world, with Y up, so far into the file's only clip."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = FRAMES_A_SECOND
    if path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True, frame_start=0)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    frame = min(action.frame_range[0] for action in bpy.data.actions) + seconds * FRAMES_A_SECOND
    scene.frame_set(int(frame), subframe=frame % 1)
    armatures = [item for item in scene.objects if item.type == "ARMATURE"]
    heads = {bone.name: item.matrix_world @ bone.head for item in armatures for bone in item.pose.bones}
    return {name: (head.x, head.z, -head.y) for name, head in heads.items()}


def results(paths: list[Path]) -> Iterator[Result]:
    for path in paths:
        # A BVH file is compared with the glTF file that it was made from.
        ours = samples.posed(path.with_suffix(".glb"))
        theirs = bones(path, ours["seconds"])
        joints = [joint for joint in ours["deforming"] if ours["names"][joint]]
        gaps = [np.linalg.norm(np.subtract(ours["joints"][joint], theirs[ours["names"][joint]])) for joint in joints]
        size = np.ptp([ours["joints"][joint] for joint in joints], axis=0).max()
        yield f"{path.name}: {len(joints)} joints", float(max(gaps) / size), 1e-3


sys.exit(conclude("blender", results([Path(path) for path in sys.argv[sys.argv.index("--") + 1 :]])))
