"""Walks real characters over stairs in Godot, and takes play.py's figures on the skeleton that it draws."""

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from known_failures import Result, conclude

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("build", type=Path, help="the folder with the command and the C library")
parser.add_argument("shared", type=Path)
parser.add_argument("project", type=Path, help="the one that `xtask test-godot` leaves")
parser.add_argument("--seed", type=int, default=1, help="of the stairs")
parser.add_argument("--pictures", type=Path, help="draw each fault into this folder")
ARGS = parser.parse_args()
sys.path.insert(0, str(ARGS.shared / "judge"))
arena, character, outing, play, strip = map(importlib.import_module, ("arena", "character", "outing", "play", "strip"))

PLAYERS = json.loads((ARGS.shared / "judge/players.json").read_text())
# The engine, and the ticks a second. Below the rate of the frames, they are interpolated.
PHYSICS = (("GodotPhysics3D", 60), ("GodotPhysics3D", 30), ("Jolt Physics", 60), ("Jolt Physics", 30))
# The judge's own types are found only at run time.
Array: TypeAlias = Any
Body: TypeAlias = Any
Figure: TypeAlias = Any
Level: TypeAlias = Any
Recording: TypeAlias = Any


def godot(*arguments: str | Path) -> None:
    subprocess.run([os.environ["GODOT"], "--headless", "--no-header", "--path", ARGS.project, *arguments], check=True)


def describe(name: str, figure: Figure, level: Level, up: tuple[float, float]) -> dict[str, object]:
    """It stops half way up, turns on the landing, stops half way down, and stops and turns at the foot."""
    entry, scale, middle = PLAYERS[name], figure.scale, sum(up) / 2
    stops = ((0, middle), (0, 0), (np.pi, middle), (np.pi, up[0] - 2))
    route: list[dict[str, float]] = [{"heading": 0, "seconds": 1}]
    for heading, z in stops:
        route += [{"heading": heading, "z": z * scale, "seconds": 15}, {"heading": heading, "seconds": 1.5}]
    route.append({"heading": np.pi / 2, "seconds": 1.5})
    boxes = zip(level.centres * scale, level.halves * 2 * scale, strict=True)
    return {
        "file": f"res://{name}.glb",
        # The importer takes this ending for a hint, and drops it.
        **{gait: entry[gait].removesuffix("_Loop") for gait in ("idle", "walk")},
        "speed": figure.walk.speed * scale,
        "shift": entry.get("shift", [0, 0, 0]),
        "start": [0, 0, (up[0] - 2.5) * scale],
        "boxes": [{"centre": centre.tolist(), "size": size.tolist()} for centre, size in boxes],
        "route": route,
    }


def read(path: Path, figure: Figure) -> Recording:
    """As play.py records it."""
    recorded = json.loads(path.read_text())
    columns = {key: np.array([frame[key] for frame in recorded["frames"]]) for key in recorded["frames"][0]}
    nodes, zeros = [figure.character.node(name) for name in recorded["bones"]], np.zeros(len(columns["time"]))

    def body(key: str, drop: Array) -> Body:
        world = np.zeros((len(zeros), len(figure.character.nodes), 3, 4))
        world[:, nodes] = columns[key].reshape(len(zeros), -1, 4, 3).swapaxes(2, 3)
        world[:, :, 1, 3] -= drop[:, None]
        world /= figure.scale
        feet = np.stack([figure.points(world, skin) for skin in figure.skins], 1)
        return outing.Body(world[..., 3][:, figure.legs], feet, world[:, figure.neck, :, 3])

    walk, walking = figure.walk, columns["walking"][:, None]
    samples = (np.maximum(columns["time"] - walk.first, 0) / walk.period * outing.FINE).astype(int) % outing.FINE
    bears = 1 - walking + walking * walk.bears[samples] > 0.9
    given, shown = body("given", columns["height"]), body("shown", zeros)
    roots = shown.joints[:, :, 0].mean(1)
    roots[:, 1] = columns["height"] / figure.scale
    return outing.Recording(given, shown, zeros, bears, zeros > 0, columns["heading"], zeros, zeros, zeros, 0, roots)


def judge(name: str) -> Iterator[Result]:
    level, _, up, _ = arena.staircase(np.random.default_rng(ARGS.seed))
    figure = outing.Figure(ARGS.build.resolve(), character.Character(ARGS.project / f"{name}.glb"), PLAYERS[name])
    plan, path = (ARGS.project.resolve() / file for file in ("outing.txt", "recording.txt"))
    plan.write_text(json.dumps(describe(name, figure, level, up)))
    for engine, ticks in PHYSICS:
        settings = f'3d/physics_engine="{engine}"\ncommon/physics_ticks_per_second={ticks}\n'
        settings += f"common/physics_interpolation={json.dumps(ticks < 60)}\n"
        (ARGS.project / "override.cfg").write_text(f"[physics]\n{settings}")
        path.unlink(missing_ok=True)
        godot("--fixed-fps", "60", "--quit-after", "5000", "--script", "record.gd", "--", plan, path)
        take, case = read(path, figure), f"{name}, {engine} at {ticks} Hz"
        if take.roots[:, 1].max() < 1.5 or take.roots[-1, 2] > up[0] - 1:
            sys.exit(f"{case}: it did not go up the stairs and come back")
        excesses, grip = play.excesses(take, level)
        for kind, limit in play.FAULTS.items():
            for frame in play.incidents(excesses[kind], limit):
                print(f"  {case}: {kind} of {excesses[kind][frame]:.0f} at {frame / 60:.2f} s, at {take.roots[frame]}")
                if ARGS.pictures:
                    strip.draw(take, level, frame, ARGS.pictures / f"{case}-{kind}-{frame}.png".replace(" ", "_"))
            yield f"{case}: {kind}", round(float(excesses[kind][2 * play.SETTLE :].max()), 1), limit
        yield f"{case}: no grip, %", round(100 - 100 * grip, 1), 100 - play.LIMITS["grip_%"]
    (ARGS.project / "override.cfg").unlink()


for player, listed in PLAYERS.items():
    shutil.copyfile(ARGS.shared / "data" / listed["file"], ARGS.project / f"{player}.glb")
godot("--import", "--quiet")
sys.exit(conclude("godot", (result for player in PLAYERS for result in judge(player))))
