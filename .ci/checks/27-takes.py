"""Cleans each captured take, as it is and spoilt, and retargets one walk from two zero poses.

Slide and sink are the retargeting judge's, in mm for a leg of 0.85 m. Stances are those of the unspoilt take.
"""

import argparse
import importlib
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from known_failures import Result, conclude

# The judge's own class, which has no types.
Take = Any
CAPTURES = ("bvh-cmu", "bvh-cmu-max", "bvh-pymo")
NOISE, DRIFT = 0.003, 0.05  # in metres, and metres a second
# In degrees on every channel. It adds up to about as much noise at the feet.
TURN_NOISE = 0.1


def spoilt(text: str, metre: float, seed: int, shakes_joints: bool) -> str:
    """A BVH file with its root drifting, and with noise on that root or on every joint."""
    timing = re.search(r"Frame Time:\s*(\S+)\s*", text)
    assert timing
    channels = [name for line in re.findall(r"CHANNELS\s+\d+(.*)", text) for name in line.split()]
    frames = np.array(text[timing.end() :].split(), float).reshape(-1, len(channels))
    random = np.random.default_rng(seed)
    heading, times = random.uniform(0, 2 * np.pi), np.arange(len(frames)) * float(timing[1])
    for axis, share in zip("XYZ", (np.cos(heading), 0, np.sin(heading)), strict=True):
        noise = random.normal(0, 0 if shakes_joints else NOISE, len(frames))
        frames[:, channels.index(f"{axis}position")] += metre * (noise + DRIFT * share * times)
    turns = np.array([name.endswith("rotation") and shakes_joints for name in channels])
    frames += random.normal(0, TURN_NOISE, frames.shape) * turns
    return text[: timing.end()] + "".join(" ".join(f"{x:.5f}" for x in frame) + "\n" for frame in frames)


class Checks:
    def __init__(self, program: Path, data: Path, folder: Path) -> None:
        self.takes: Any = importlib.import_module("takes")
        self.program, self.data, self.folder = program, data, folder

    def made(self, *arguments: object, clip: str | int = 0) -> Take:
        self.takes.ask(self.program, *arguments, "-o", self.folder / "out.glb")
        return self.takes.Take(self.program, self.folder / "out.glb", clip)

    def cleaning(self, path: Path, seed: int) -> Iterator[Result]:
        original, text = self.made("convert", path), path.read_text()
        noisy = {"root": False, "joints": True}
        cases = {f"noisy {name}": spoilt(text, original.scale, seed, shakes) for name, shakes in noisy.items()}
        for name, contents in {"raw": text, **cases}.items():
            (self.folder / "take.bvh").write_text(contents)
            raw, clean = (self.made(command, self.folder / "take.bvh") for command in ("convert", "clean"))
            feet = {side: clean.foot(side) for side in self.takes.SIDES}
            slide = max(self.takes.drift(feet[side], span) for side in feet for span in original.stances(side))
            moved = np.linalg.norm((clean.world - raw.world)[..., :3, 3], axis=-1).max() / clean.scale
            case = f"{path.name}, {name}"
            yield f"{case}: slide_mm", 1000 * slide, 10
            yield f"{case}: sink_mm", 1000 * max(-min(foot[..., 1].min() for foot in feet.values()), 0), 10
            yield f"{case}: moved_mm", 1000 * moved, 80

    def zero_poses(self) -> Result:
        character, turns = self.data / "mannequiny/mannequiny-0.3.0.glb", []
        for path in sorted((self.data / "bvh-zero-pose").glob("*.bvh")):
            take = self.made("convert", character, "--clip", f"judged={path}", clip="judged")
            axes = take.world[:, list(take.nodes.values()), :3, :3]
            turns.append(axes / np.linalg.norm(axes, axis=-2, keepdims=True))
        cosines = (np.sum(turns[0] * turns[1], axis=(-2, -1)) - 1) / 2
        return "zero poses: degrees apart", float(np.degrees(np.arccos(min(cosines.min(), 1)))), 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("shared", type=Path, help="the folder that holds judge/ and data/")
    parser.add_argument("--seed", type=int, default=11)
    args = parser.parse_args()
    sys.path.insert(0, str(args.shared / "judge"))
    with tempfile.TemporaryDirectory() as scratch:
        checks = Checks(args.program, args.shared / "data", Path(scratch))
        paths = sorted(path for folder in CAPTURES for path in (checks.data / folder).glob("*.bvh"))
        results = [result for seed, path in enumerate(paths, args.seed) for result in checks.cleaning(path, seed)]
        return conclude("takes", [*results, checks.zero_poses()])


if __name__ == "__main__":
    sys.exit(main())
