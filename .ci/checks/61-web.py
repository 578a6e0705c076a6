"""Prints, as JSON lines, the module's size and the figures of the judge `play.py` on the web tests' climbs."""

import gzip
import importlib
import json
import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from known_failures import Result

PROJECT, SHARED = map(Path, sys.argv[1:])
sys.path.insert(0, str(SHARED / "judge"))
arena, outing, play = map(importlib.import_module, ("arena", "outing", "play"))

# The judge's own types are found only at run time.
Array: TypeAlias = Any
Body: TypeAlias = Any
DOWNLOAD_KB = 500
# In metres: a foot that the clip has this near its lowest may bear weight.
LOW = 0.015


def body(frames: list[Any], side: str) -> Body:
    joints, feet = (np.array([frame[side][key] for frame in frames]) for key in ("joints", "feet"))
    return outing.Body(joints, feet, None)


def bearing(feet: Array, roots: Array) -> Array:
    """When a walk along Z has each foot low and pushing back, without scuffs and without the ends of each spell."""
    height, lowest = feet[..., 1].min(-1), feet[..., 1].argmin(-1)[..., None]
    push = -np.take_along_axis(np.gradient(feet[..., 2] - roots[:, None, None, 2], axis=0), lowest, -1)[..., 0]
    is_low = height < np.maximum(height.min(0), 0) + LOW
    is_pushing = is_low & (push > 0.5 * np.median(push[is_low & (push > 0)]))
    bears = np.zeros_like(is_pushing)
    for leg, frames in enumerate(is_pushing.T):
        runs = np.flatnonzero(np.diff(np.r_[0, frames, 0])).reshape(-1, 2)
        for first, last in runs[np.diff(runs)[:, 0] >= 0.6 * np.median(np.diff(runs))]:
            bears[first + 2 : last - 2, leg] = True
    assert bears.mean() > 0.25, "too few steps were found to judge"
    return bears


def results(path: Path) -> list[Result]:
    take = json.loads(path.read_text(encoding="utf-8"))
    level, bounds, frames = arena.Level(), np.array(take["bounds"]), take["frames"]
    level.centres, level.halves = bounds.mean(1), np.diff(bounds, axis=1)[:, 0] / 2
    level.turns = np.tile(np.eye(3), (len(bounds), 1, 1))
    given, roots, zeros = body(frames, "given"), np.array([frame["root"] for frame in frames]), np.zeros(len(frames))
    bears = bearing(given.feet, roots)
    shown = body(frames, "shown")
    recording = outing.Recording(given, shown, zeros, bears, zeros > 0, zeros, zeros, zeros, zeros, 0, roots)
    excesses, _ = play.excesses(recording, level)
    # The level is not flat, so `sag` has no figure.
    return [
        (f"{path.stem}: {kind}", float(excess[2 * play.SETTLE :].max()), play.FAULTS[kind])
        for kind, excess in excesses.items()
        if kind != "sag"
    ]


takes = sorted(PROJECT.glob("takes/*.json"))
assert takes, "the web tests left no takes"
module = gzip.compress((PROJECT / "node_modules/surefoot/wasm/surefoot_bg.wasm").read_bytes())
print(json.dumps(("module with gzip", len(module) / 1000, DOWNLOAD_KB)))
for path in takes:
    print(*map(json.dumps, results(path)), sep="\n")
