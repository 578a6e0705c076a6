"""Files of every kind walk: compressed twins alike, and clips from other files over stairs and rough ground.

The feet's figures are the command's own report, against the judge's limits. Give a folder to keep pictures in it.
"""

import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from known_failures import Result, conclude
from numpy.typing import NDArray
from samples import DATA, Character, Report

SUREFOOT = "target/release/surefoot"
COURSES: Any = importlib.import_module("courses")
LIMITS = json.loads(Path("../shared/judge/limits.json").read_text())["human"]
FIGURES = {"sink": "sink_mm", "hover": "hover_mm", "slide": "slide_mm", "knee flips": "knee_flips"}
# As a share of the character's size, as for the twins' poses in read_samples.py.
QUANTISATION = 2e-3
TWINS = [
    ("draco-cesium-man/CesiumMan.gltf", "cesium-man/CesiumMan.glb", "0"),
    ("quantized-robot/RobotExpressive.glb", "robot-expressive/RobotExpressive.glb", "Walking"),
]
WALK = DATA / "fbx-ozz-pab/walk.fbx"
CLIMBERS = ["fbx-ozz-pab/arnaud.fbx", "vrm0-crimsom/Crimsom.vrm"]
CAPTURE = "bvh-pymo/AV_8Walk_Meredith_HVHA_Rep1.bvh"


def run(*arguments: str | Path | float) -> str:
    done = subprocess.run([SUREFOOT, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def inspected(file: Path) -> Report:
    return dict(json.loads(run("inspect", file, "--json")))


def stairs(leg: float, period: float, folder: Path) -> list[str | Path | float]:
    """The options that take a character up and down the judge's stairs, whose steps are the size of the demo's."""
    course = COURSES.stairs(np.random.default_rng(1)).scaled(leg / COURSES.REFERENCE_LEG)
    course.write_obj(folder / "stairs.obj")
    path = " ".join(",".join(map(str, point)) for point in (course.start, course.end))
    return ["--world", folder / "stairs.obj", f"--path={path}", "--speed", 2 * course.longest_step / period]


def rough(leg: float, folder: Path) -> Path:
    """The judge's bumps, on a square round the origin that is wide enough for a captured take."""
    scale, side = leg / COURSES.REFERENCE_LEG, np.arange(-6, 6.1, 0.2)
    waves = np.random.default_rng(1).uniform([2.5, 0, 0], [6, 2 * np.pi, 2 * np.pi], (4, 3))
    x, z = (axis.ravel() for axis in np.meshgrid(side, side))
    y = sum(0.03 * np.sin(k * (x * np.cos(angle) + z * np.sin(angle)) + phase) for k, angle, phase in waves)
    count = len(side)
    lines = [f"v {a} {b} {c}" for a, b, c in np.column_stack([x, y, z]) * scale]
    corners = (row * count + column + 1 for row in range(count - 1) for column in range(count - 1))
    lines += [f"f {at} {at + count} {at + count + 1} {at + 1}" for at in corners]
    (folder / "rough.obj").write_text("\n".join(lines))
    return folder / "rough.obj"


def leg_trails(file: Path, names: list[str]) -> NDArray[np.float64]:
    """Where the named joints are through the last clip of a file."""
    character = Character(file)
    clip = character.json["animations"][-1]
    start, end = character.span(clip)
    world = character.world(character.local(clip, np.linspace(start, end, 200)))
    nodes = [node.get("name") for node in character.json["nodes"]]
    return np.array(world[:, [nodes.index(name) for name in names], :3, 3])


def twins(packed: str, plain: str, clip: str, folder: Path) -> Iterator[Result]:
    found = inspected(DATA / plain)
    period = next(it["duration"] for index, it in enumerate(found["clips"]) if clip in (it["name"], str(index)))
    options = stairs(found["legLength"], period, folder)
    for label, flags in [("without IK", ["--no-ik"]), ("with IK", [])]:
        trails = []
        for file in (packed, plain):
            run("bake", DATA / file, "--clip", clip, *options, *flags, "-o", folder / "twin.glb")
            trails.append(leg_trails(folder / "twin.glb", [name for leg in found["legs"] for name in leg["joints"]]))
        gap = np.linalg.norm(trails[0] - trails[1], axis=-1).max() / np.ptp(found["bounds"], axis=0).max()
        yield f"{packed}: as its twin, {label}", gap, QUANTISATION


def walked(file: str, options: list[str | Path | float], folder: Path) -> dict[str, float]:
    output = Path(sys.argv[1], f"{Path(file).stem}.png") if sys.argv[1:] else folder / "walk.glb"
    report = run("bake", DATA / file, *options, "-o", output).partition("feet:")[2]
    figures = {label: re.search(rf"{label} ([\d.]+)", report) for label in FIGURES}
    return {label: float(figure[1]) if figure else np.inf for label, figure in figures.items()}


def judged(file: str, figures: dict[str, float]) -> Iterator[Result]:
    return ((f"{file}: {label}", figure, LIMITS[FIGURES[label]]) for label, figure in figures.items())


def results(folder: Path) -> Iterator[Result]:
    for packed, plain, clip in TWINS:
        yield from twins(packed, plain, clip, folder)
    period = inspected(WALK)["clips"][0]["duration"]
    for file in CLIMBERS:
        options = stairs(inspected(DATA / file)["legLength"], period, folder)
        yield from judged(file, walked(file, ["--clip", WALK, *options], folder))
    options = ["--clip", 0, "--world", rough(inspected(DATA / CAPTURE)["legLength"], folder)]
    without_ik, with_ik = walked(CAPTURE, [*options, "--no-ik"], folder), walked(CAPTURE, options, folder)
    yield from judged(CAPTURE, with_ik)
    for label in ("sink", "hover"):
        yield f"{CAPTURE}: share of the {label} that IK leaves", with_ik[label] / without_ik[label], 1 / 3


with tempfile.TemporaryDirectory() as scratch_folder:
    sys.exit(conclude("walk-files", results(Path(scratch_folder))))
