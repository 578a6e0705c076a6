"""Warps real clips, takes one up stairs, and strafes with a forward walk. The figures are play.py's own."""

import argparse
import importlib
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from known_failures import Result, conclude

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("build", type=Path, help="the folder with the command and the C library")
parser.add_argument("shared", type=Path)
parser.add_argument("--only", default="", help="run the cases whose names contain this, and list every fault")
parser.add_argument("--seed", type=int, default=1, help="of the first flight of stairs")
parser.add_argument("--pictures", type=Path, help="draw each fault into this folder")
ARGS = parser.parse_args()
sys.path.insert(0, str(ARGS.shared / "judge"))
arena, character, courses, outing, play, strip, takes = map(
    importlib.import_module, ("arena", "character", "courses", "outing", "play", "strip", "takes")
)

PROGRAM, DATA, RATE = ARGS.build / "surefoot", ARGS.shared / "data", 60
LUNGE = ("m2m-human-rm/human-base-animations.glb", "Sword_Attack_RM")
START_AND_STOP = ("bvh-cmu-max/131_01.bvh", "0")
# The distance as a share of the clip's own, and the degrees to one side.
WARPS = ((0.7, 0), (1.3, 0), (1, 30), (1, -30), (0.7, 30), (0.7, -30), (1.3, 30), (1.3, -30))
ARRIVAL_MM = 10
# In mm: how thick a shin is, and how wide a sole.
LEG_WIDTH, SOLE_WIDTH = 60, 80
# The judge's own types are found only at run time.
Array: TypeAlias = Any
Body: TypeAlias = Any
Level: TypeAlias = Any
Recording: TypeAlias = Any


def sole(ankle: Array, joints: Array, scale: float) -> Array:
    """For a foot with no skin: a rectangle from under its ankle to its ball, in the ankle's space."""
    flattest = (joints[:, :, 1].max(1) - joints[:, :, 1].min(1) + joints[:, 0, 1]).argmin()
    ends = joints[flattest, :2] * [1, 0, 1] + arena.UP * joints[flattest, :, 1].min()
    aside = character.unit(np.cross(ends[1] - ends[0], arena.UP)) * SOLE_WIDTH / 2000
    corners = np.concatenate([ends - aside, ends + aside]) * scale
    return np.linalg.solve(ankle[flattest], np.c_[corners, np.ones(4)].T).T


class Baked:
    """One pass of a clip, in metres for a leg of 0.85 m."""

    def __init__(self, source: tuple[str, str], folder: Path, *flags: object) -> None:
        path = folder / "baked.glb"
        takes.ask(PROGRAM, "bake", DATA / source[0], "--clip", source[1], "--name", "judged", "-o", path, *flags)
        self.take = takes.Take(PROGRAM, path, "judged")
        self.scale = self.take.scale
        root = self.take.world[:, self.take.character.node("surefoot_root")]
        self.roots = root[:, :3, 3] / self.scale
        self.feet = [self.take.foot(side) for side in takes.SIDES]
        self.ankles = [self.take.world[:, self.take.nodes[side + "Foot"]] for side in takes.SIDES]
        left = self.take.at("leftUpperLeg") - self.take.at("rightUpperLeg")
        self.heading = np.arctan2(-left[:, 2], left[:, 0])

    def body(self, plain: "Baked") -> Body:
        feet = []
        for ankle, own_ankle, foot, own in zip(self.ankles, plain.ankles, self.feet, plain.feet, strict=True):
            if not self.take.character.json.get("meshes"):
                foot = np.einsum("fab,pb->fpa", ankle[:, :3], sole(own_ankle, own, plain.scale)) / self.scale
            feet.append(foot)
        count = min(foot.shape[1] for foot in feet)
        return outing.Body(self.take.legs(), np.stack([foot[:, :count] for foot in feet], 1), self.take.at("head"))

    def beside(self, plain: "Baked") -> Recording:
        """As play.py records it."""
        zeros, bears = np.zeros(len(self.roots)), np.zeros((len(self.roots), 2), bool)
        for leg, side in enumerate(takes.SIDES):
            for stance in plain.take.stances(side):
                bears[stance, leg] = True
        given, shown = plain.body(plain), self.body(plain)
        return outing.Recording(given, shown, zeros, bears, zeros > 0, self.heading, zeros, zeros, zeros, 0, self.roots)


def faults(name: str, take: Recording, level: Level, kinds: Iterable[str] = play.FAULTS) -> Iterator[Result]:
    excesses, _ = play.excesses(take, level)
    for kind in kinds:
        frame = int(excesses[kind].argmax())
        if excesses[kind][frame] > play.FAULTS[kind] and ARGS.pictures:
            strip.draw(take, level, frame, ARGS.pictures / f"{name}-{kind}-{frame}.png".replace(" ", "_"))
        yield f"{name}: {kind}", round(float(excesses[kind][frame]), 1), play.FAULTS[kind]


def turned(vector: Array, degrees: float) -> Array:
    return character.rotation_matrix(arena.about(arena.UP, np.radians(degrees))) @ vector


def point(position: Array) -> str:
    return ",".join(f"{number:.6f}" for number in position)


def warps(label: str, source: tuple[str, str], folder: Path) -> Iterator[Result]:
    plain = Baked(source, folder, "--no-ik")
    for share, degrees in WARPS:
        if ARGS.only in (name := f"{label} at {share} and {degrees} degrees"):
            goal = plain.roots[0] + turned(plain.roots[-1] - plain.roots[0], degrees) * share
            warped = Baked(source, folder, f"--arrive={point(goal * plain.scale)}")
            yield f"{name}: miss", float(np.linalg.norm(warped.roots[-1] - goal) * 1000), ARRIVAL_MM
            yield from faults(name, warped.beside(plain), arena.Level(), ("slide", "leg_pop", "hips_pop"))


def write_boxes(level: Level, scale: float, path: Path) -> None:
    """The top and the sides of each."""
    ring, triangles = np.array([[-1, 1, -1], [-1, 1, 1], [1, 1, 1], [1, 1, -1]]), []
    for turn, centre, half in zip(level.turns, level.centres, level.halves, strict=True):
        top, bottom = ((corners * half) @ turn.T + centre for corners in (ring, ring * [1, -1, 1]))
        triangles += courses._quad(*top)
        for corner in range(4):
            triangles += courses._quad(top[corner], top[corner - 1], bottom[corner - 1], bottom[corner])
    courses.Course(np.array(triangles) * scale, np.zeros(3), np.zeros(3)).write_obj(path)


def climbs(folder: Path) -> Iterator[Result]:
    """The take stands on the floor, sets off, and stops part of the way up a flight."""
    plain = Baked(START_AND_STOP, folder, "--no-ik")
    way = plain.roots[-1] - plain.roots[0]
    for seed in range(ARGS.seed, ARGS.seed + 4):
        if ARGS.only in (name := f"stairs {seed}"):
            rng, level, heading = np.random.default_rng(seed), arena.Level(), np.arctan2(way[0], way[2])
            rise, going, count = rng.uniform(0.16, 0.18), rng.uniform(0.28, 0.32), int(np.linalg.norm(way) / 0.28) + 3
            top = plain.roots[0] + arena.ahead(heading) * (rng.uniform(0.6, 1.2) + (count - 1) * going)
            level.add_flight(top + arena.UP * rise * count, heading, 6, count, going)
            write_boxes(level, plain.scale, folder / "stairs.obj")
            take = Baked(START_AND_STOP, folder, "--world", folder / "stairs.obj").beside(plain)
            yield from faults(name, take, level)


class Orbit:
    """A capsule that goes round the origin, facing it."""

    def __init__(self, radius: float, speed: float) -> None:
        self.radius, self.speed, self.angle, self.time = radius, speed, 0.0, 0.0
        self.is_airborne, self.velocity, self.heading = False, np.zeros(3), np.pi

    def move(self, _: object, dt: float) -> None:
        self.time += dt
        before, self.angle = self.root(), self.angle + min(self.time / 0.3, 1) * self.speed / self.radius * dt
        self.velocity, self.heading = (self.root() - before) / dt, self.angle + np.pi

    def root(self) -> Array:
        return arena.ahead(self.angle) * self.radius

    def facing(self, forward: Array) -> Array:
        return arena.about(arena.UP, self.heading - np.arctan2(forward[0], forward[2]))


def gap_between(legs: Array) -> float:
    """The least distance between two legs below the middle of their thighs."""
    shares = np.linspace(0, 1, 9)[:, None]
    thighs = legs[:, :, None, 0] * (0.5 - shares / 2) + legs[:, :, None, 1] * (0.5 + shares / 2)
    points = np.concatenate([thighs, legs[:, :, None, 1] * (1 - shares) + legs[:, :, None, 2] * shares], 2)
    return float(np.linalg.norm(points[:, 0, :, None] - points[:, 1, None], axis=-1).min())


def strafes() -> Iterator[Result]:
    entry = play.json.loads((ARGS.shared / "judge/players.json").read_text())["human"]
    figure = outing.Figure(ARGS.build.resolve(), character.Character(DATA / entry["file"]), entry)
    for radius, side in ((3, 1), (3, -1), (1.5, 1), (1.5, -1)):
        if ARGS.only in (name := f"circling at {radius} m to the {'left' if side < 0 else 'right'}"):
            orbit = Orbit(radius, side * figure.walk.speed)
            take = outing.record(figure, arena.Level(), orbit, lambda *_: argparse.Namespace(speed=0), 8 * RATE)
            yield from faults(name, take, arena.Level(), ("slide", "leg_pop", "hips_pop"))
            yield f"{name}: legs overlap", max(LEG_WIDTH - gap_between(take.shown.joints) * 1000, 0), 0


with tempfile.TemporaryDirectory() as scratch:
    cases = (warps("lunge", LUNGE, Path(scratch)), warps("take", START_AND_STOP, Path(scratch)), climbs(Path(scratch)))
    sys.exit(conclude("root motion", (result for case in (*cases, strafes()) for result in case)))
