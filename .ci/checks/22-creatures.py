"""Bakes creatures over generated ground, and measures their feet with the judge's own skinning.

Sink, hover and slide are the judge's, as shares of the mean leg's length. Stances come from the input clip.
"""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from known_failures import settle
from numpy.typing import NDArray

# The judge's own classes have no types.
Judged = Any
Numbers = NDArray[np.float64]
LIMIT_PERCENT = 3.0
# A foot leaves its shin by no more than in the clip, but for rounding.
TORN_PERCENT = 0.1
COURSES = ("ramp", "rough")


@dataclass
class Creature:
    file: str
    clips: list[str]
    legs: list[list[str]]


CREATURES = {
    "fox": Creature(
        "fox/Fox.glb",
        ["Walk", "Run"],
        [
            ["b_LeftUpperArm_09", "b_LeftForeArm_010", "b_LeftHand_011"],
            ["b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08"],
            ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017", "b_LeftFoot02_018"],
            ["b_RightLeg01_019", "b_RightLeg02_020", "b_RightFoot01_021", "b_RightFoot02_022"],
        ],
    ),
    "m2m fox": Creature(
        "m2m-fox/fox-animations.glb",
        ["Walk"],
        [[f"Front_Leg_{joint}_{side}" for joint in ("Upper", "Lower", "Ankle")] for side in "LR"]
        + [[f"Back_Leg_{joint}_{side}" for joint in ("Upper", "Lower", "Ankle", "Foot")] for side in "LR"],
    ),
    "deer": Creature(
        "quaternius-deer/Deer.glb",
        ["AnimalArmature|Walk"],
        [[f"{joint}.{side}" for joint in ("FrontUpperLeg", "FrontLowerLeg", "IKFrontLeg")] for side in "LR"]
        + [[f"{joint}.{side}" for joint in ("BackLeg", "BackUpperLeg", "BackLowerLeg", "IKBackLeg")] for side in "LR"],
    ),
    "raptor": Creature(
        "quaternius-raptor/Velociraptor.glb",
        ["Armature|Velociraptor_Walk", "Armature|Velociraptor_Run"],
        [[f"{joint}.{side}" for joint in ("BackUpLeg", "BackLowLeg", "BackFoot")] for side in "LR"],
    ),
    "spider": Creature(
        "m2m-spider/spider-animations.glb",
        ["Walk"],
        [[f"leg_{row}_{joint}_{side}" for joint in ("1", "2", "3", "tip")] for row in "abcd" for side in "lr"],
    ),
}


def run(*command: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=300)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr}")
    return done


class Judge:
    """One clip of one creature. The judge's `Source` takes three joints a leg, so its measures are set here."""

    def __init__(self, path: Path, clip: str, legs: list[list[str]]) -> None:
        self.gait: Any = importlib.import_module("gait")
        self.courses: Any = importlib.import_module("courses")
        self.path, self.clip, self.legs = path, clip, [[leg[0], leg[1], leg[-1]] for leg in legs]
        self.ankles = [leg[-2:] for leg in legs]
        self.source = self.gait.Source(path, {"clip": clip, "legs": self.legs})
        character = self.source.character
        rest = character.world(character.local(None, np.zeros(1)))[0, :, :3, 3]
        bones = [np.diff(rest[[character.node(name) for name in leg]], axis=0) for leg in legs]
        self.source.scale = np.linalg.norm(np.concatenate(bones), axis=1).sum() / len(legs) / self.courses.REFERENCE_LEG

    def torn(self, character: Judged, clip: Judged, times: Numbers) -> Numbers:
        """The furthest that each foot gets from where its shin holds it at rest."""
        nodes = np.array([[character.node(name) for name in pair] for pair in self.ankles]).T
        rest, posed = (character.world(character.local(*it))[:, nodes] for it in ((None, [0]), (clip, times)))
        held = posed[:, 0] @ np.linalg.inv(rest[:, 0]) @ rest[:, 1]
        return np.array(np.linalg.norm((held - posed[:, 1])[..., :3, 3], axis=-1).max(0) / self.source.scale)

    def walk(self, program: Path, kind: str, seed: int, folder: Path) -> dict[str, float]:
        course = self.courses.COURSES[kind](np.random.default_rng(seed)).scaled(self.source.scale)
        course.write_obj(folder / "ground.obj")
        path = " ".join(",".join(f"{x:.5f}" for x in point) for point in (course.start, course.end))
        options = ["--clip", self.clip, "--world", folder / "ground.obj", f"--path={path}", "--fps", self.gait.RATE]
        # With a speed given, the clip plays at its own rate, as the source does.
        options += ["--speed", self.source.speed]
        run(program, "bake", self.path, *options, "-o", folder / "walk.glb")

        baked = self.gait.Character(folder / "walk.glb")
        clip = baked.clip("baked")
        times = np.arange(int(baked.span(clip)[1] * self.gait.RATE + 0.5) + 1) / self.gait.RATE
        pairs = zip(self.source.play(times).feet, self.gait.play(baked, clip, times, self.legs).feet, strict=True)
        feet = [self.gait._foot_figures(self.source, *pair, course) for pair in pairs]
        sink, hover, slide = (np.concatenate([foot[key] for foot in feet]) for key in ("sink", "hover", "slide"))
        figures = {"sink": sink.max(), "slide": slide.max(), "hover": np.quantile(hover, 0.95)}
        own = self.torn(self.source.character, self.source.clip, self.source.first + times % self.source.period)
        figures["torn"] = (self.torn(baked, clip, times) - own).max()
        return {key: 100 * max(float(figure), 0) / self.courses.REFERENCE_LEG for key, figure in figures.items()}


def kneeless_rig_warns(program: Path, data: Path, folder: Path) -> bool:
    soldier = data / "kenney-soldier/character-soldier.glb"
    runs = [
        run(program, "inspect", soldier),
        run(
            program,
            "bake",
            soldier,
            "--clip",
            "walk",
            "--path=0,0,0 0,0,1",
            "--speed",
            0.8,
            "-o",
            folder / "soldier.glb",
        ),
    ]
    return all("no knees" in done.stderr for done in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("shared", type=Path, help="the folder that holds judge/ and data/")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()
    sys.path.insert(0, str(args.shared / "judge"))

    faults, failures = [], []
    with tempfile.TemporaryDirectory() as scratch:
        if not kneeless_rig_warns(args.program, args.shared / "data", Path(scratch)):
            faults.append("the soldier's missing knees get no warning")
        for name, creature in CREATURES.items():
            path = args.shared / "data" / creature.file
            found = json.loads(run(args.program, "inspect", path, "--json").stdout)
            if [leg["joints"] for leg in found["legs"]] != creature.legs or found["facing"] != [0, 0, 1]:
                faults.append(f"{name} has the legs {found['legs']} and faces {found['facing']}")
            for clip in creature.clips:
                judge = Judge(path, clip, creature.legs)
                for kind, seed in ((kind, seed) for kind in COURSES for seed in args.seeds):
                    figures = judge.walk(args.program, kind, seed, Path(scratch))
                    case = f"{name}/{clip.split('_')[-1].split('|')[-1]}/{kind} seed {seed}"
                    print(f"{case:28}", *(f" {key} {figure:4.1f}%" for key, figure in figures.items()), flush=True)
                    limits = {key: TORN_PERCENT if key == "torn" else LIMIT_PERCENT for key in figures}
                    failures += [
                        (f"{case}: {key}", it, limits[key]) for key, it in figures.items() if not it <= limits[key]
                    ]
    for fault in faults:
        print(f"failed: {fault}", file=sys.stderr)
    return settle("creatures", failures) or int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
