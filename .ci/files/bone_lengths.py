"""Bones keep their lengths in `bake` and `convert --in-place`. Figures are metres, on a body with legs of 0.85 m."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from known_failures import Result, conclude
from numpy.typing import NDArray
from samples import DATA, Character, models

Clip = dict[str, Any]

SUREFOOT = sys.argv[1] if len(sys.argv) > 1 else "target/release/surefoot"
LIMIT = 0.005
REFERENCE_LEG = 0.85
FPS = 10


def surefoot(*arguments: str | Path) -> str:
    return subprocess.run([SUREFOOT, *arguments], check=True, capture_output=True, text=True).stdout


class File:
    """A glTF file, as the judge reads it."""

    def __init__(self, path: Path) -> None:
        self.read = Character(path)
        self.clips: list[Clip] = self.read.json.get("animations", [])

    def ancestors(self, node: int) -> list[int]:
        parent = self.read.parent.get(node)
        return [] if parent is None else [parent, *self.ancestors(parent)]

    def bones(self, legs: list[list[int]]) -> list[tuple[int, int]]:
        """Each joint with its parent.

        What hangs from a node above the hips is placed there, and is no bone. Nor is the way from the top joint to a
        leg with no knee, which is a foot's control or a peg that slides.
        """
        joints = {joint for skin in self.read.json.get("skins", []) for joint in skin["joints"]}
        pegs = {leg[0] for leg in legs if len(leg) < 3 and not joints & {*self.ancestors(leg[0])[1:]}}
        lineages = [self.ancestors(hip) for hip in {leg[0] for leg in legs} - pegs or pegs]
        shared = [node for node in lineages[0] if all(node in other for other in lineages)] if legs else []
        parents = joints - {*shared[1:]}
        return [(joint, self.read.parent[joint]) for joint in joints - pegs if self.read.parent.get(joint) in parents]

    def lengths(self, clip: Clip | None, bones: list[tuple[int, int]], seconds: float) -> NDArray[np.float64]:
        """[frame, bone], from the clip's first key."""
        times = (self.read.span(clip)[0] if clip else 0) + np.arange(int(seconds * FPS) + 1) / FPS
        places = self.read.world(self.read.local(clip, times))[..., :3, 3]
        return np.asarray(np.linalg.norm(np.diff(places[:, bones], axis=2), axis=-1)[..., 0])


def results(path: Path, folder: Path) -> Iterator[Result]:
    source, out = folder / "source.glb", folder / "out.glb"
    surefoot("convert", path, "-o", source)
    plain = File(source)
    count = len(plain.clips)
    if count and "EXT_meshopt_compression" in plain.read.json.get("extensionsUsed", []):
        # The judge cannot expand keys, and a clip that is merged in is written plainly.
        surefoot("convert", path, "--clip", path, "-o", source)
        plain = File(source)
    found = json.loads(surefoot("inspect", source, "--json"))
    legs = [[*map(plain.read.node, leg["joints"])] for leg in found["legs"]]
    bones = plain.bones(legs)
    if not count or not bones:
        return
    scale = (found["legLength"] or plain.lengths(None, bones, 0).max()) / REFERENCE_LEG

    surefoot("convert", source, "--in-place", "-o", out)
    in_place = File(out)
    for index, clip in list(enumerate(plain.clips))[-count:]:
        seconds = float(np.ptp(plain.read.span(clip)))
        made = {"--in-place": in_place.lengths(in_place.clips[index], bones, seconds)}
        if legs:
            surefoot("bake", source, "--clip", str(index), "--fps", str(FPS), "-o", out)
            baked = File(out)
            made["bake"] = baked.lengths(baked.read.clip("baked"), bones, seconds)
        own = plain.lengths(clip, bones, seconds)
        for how, lengths in made.items():
            change = np.abs(lengths - own).max() / scale
            yield f"{path.relative_to(DATA)}: {how} of clip {index}", float(change), LIMIT


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(conclude("bones", (result for model in models() for result in results(model, Path(scratch)))))
