"""Other people's files are posed as the judge's own reader poses them. Errors are shares of a character's size."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from known_failures import Result, conclude
from numpy.typing import ArrayLike
from samples import DATA, POSE_FILE, Character, Report, models, posed

ROUNDING = 1e-4
# The judge cannot expand these, so they are compared with plain files instead.
COMPRESSED = {"EXT_meshopt_compression", "KHR_draco_mesh_compression"}
TWINS = [
    ("draco-cesium-man/CesiumMan.gltf", "cesium-man/CesiumMan.glb", "0", 2e-3),
    ("quantized-robot/RobotExpressive.glb", "robot-expressive/RobotExpressive.glb", "Walking", 2e-3),
]
CLIP_FILES = [
    ("fbx-ozz-pab/arnaud.fbx", "fbx-ozz-pab/walk.fbx"),
    ("fbx-ozz-pab/arnaud.fbx", "fbx-ozz-pab/run.fbx"),
    ("meshopt-viverse/mannequin.glb", "meshopt-viverse/walk.glb"),
]


def furthest(points: ArrayLike, others: ArrayLike, percentile: float = 100) -> float:
    """How far a few hundred of `points` are from the nearest of `others`; by default, the furthest."""
    some, cloud = np.array(points), np.array(others)
    gaps = [np.linalg.norm(cloud - point, axis=1).min() for point in some[:: len(some) // 400 + 1]]
    return float(np.percentile(gaps, percentile) / np.ptp(cloud, axis=0).max())


def joint_error(ours: Report, theirs: Report) -> float:
    """The largest gap between a skin's joint in one report and its namesake in the other."""
    indices = [*range(len(theirs["names"])), *theirs["deforming"]]
    places = {theirs["names"][joint]: theirs["joints"][joint] for joint in indices}
    joints = [joint for joint in ours["deforming"] if ours["names"][joint] in places]
    gaps = [np.linalg.norm(np.subtract(ours["joints"][joint], places[ours["names"][joint]])) for joint in joints]
    return float(max(gaps) / np.ptp(ours["joints"], axis=0).max())


def against_judge(report: Report, path: Path) -> float:
    character = Character(path)
    clip = character.json.get("animations", [None])[-1]
    time = character.span(clip)[0] + report["seconds"] if clip else 0
    world = character.world(character.local(clip, np.array([time])))
    if not report["points"]:
        return furthest(report["joints"], world[0, :, :3, 3])
    return furthest(character.vertices(world, range(len(character.nodes)))[0], report["points"])


def accepted_when_cut(path: Path, scratch: Path) -> float:
    """How many truncated copies of a file are not refused."""
    data = path.read_bytes()
    accepted = 0
    # A BVH file may stop in its last row, which is a few percent of a short one.
    for share in (0.001, 0.3, 0.7, 0.9 if path.suffix == ".bvh" else 0.98):
        scratch.write_bytes(data[: int(len(data) * share)])
        accepted += subprocess.run([POSE_FILE, scratch], capture_output=True).returncode != 1
    return accepted


def results(folder: Path) -> Iterator[Result]:
    for path in models():
        name = path.relative_to(DATA)
        report = posed(path, folder / "copy.glb")
        if not COMPRESSED & set(Character(folder / "copy.glb").json.get("extensionsUsed", [])):
            is_gltf = path.suffix not in (".fbx", ".bvh")
            yield f"{name}: posed", against_judge(report, path if is_gltf else folder / "copy.glb"), ROUNDING
        kind = "points" if report["points"] else "joints"
        yield f"{name}: saved", furthest(posed(folder / "copy.glb")[kind], report[kind]), ROUNDING
        yield f"{name}: cut short", accepted_when_cut(path, folder / "cut"), 0
    for packed, plain, clip, limit in TWINS:
        ours, theirs = (posed(DATA / file, "--clip", f"{DATA / file}#{clip}") for file in (packed, plain))
        yield (
            f"{packed}: as its twin",
            max(joint_error(ours, theirs), furthest(ours["points"], theirs["points"])),
            limit,
        )
    meshopt, human = (
        posed(DATA / file) for file in ("meshopt-viverse/mannequin.glb", "m2m-human/human-base-animations.glb")
    )
    # These are two editions of one mesh, with 7,125 and 8,691 points, so a few points have no twin.
    yield "meshopt-viverse: as m2m-human", furthest(meshopt["restPoints"], human["restPoints"], 95), ROUNDING
    for character, clip in CLIP_FILES:
        fitted = posed(DATA / character, "--clip", DATA / clip)
        yield f"{clip}: on {character}", joint_error(fitted, posed(DATA / clip)), 5e-3


with tempfile.TemporaryDirectory() as scratch_folder:
    sys.exit(conclude("files", results(Path(scratch_folder))))
