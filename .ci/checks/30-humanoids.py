"""Runs `inspect` on every sample file, and compares each humanoid with the table beside this script."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from known_failures import settle

MODEL_SUFFIXES = {".glb", ".gltf", ".vrm", ".fbx", ".bvh", ".obj"}
KNUCKLES = ["Proximal", "Intermediate", "Distal"]
CENTRAL_PARTS = {"trunk": ["hips", "spine", "chest", "upperChest", "neck", "head"], "jaw": ["jaw"]}
SIDED_PARTS = {
    "eye": ["Eye"],
    "leg": ["UpperLeg", "LowerLeg", "Foot", "Toes"],
    "arm": ["Shoulder", "UpperArm", "LowerArm", "Hand"],
    "thumb": ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"],
    **{finger.lower(): [finger + knuckle for knuckle in KNUCKLES] for finger in ["Index", "Middle", "Ring", "Little"]},
}


def right_joints(rig: dict[str, list[str]]) -> dict[str, str]:
    """One entry of the table, as a joint for each part."""
    prefix = "".join(rig.get("prefix", []))
    joints: dict[str, str] = {}
    for key, parts in CENTRAL_PARTS.items():
        joints.update(zip(parts, rig.get(key, []), strict=False))
    for side, choice in [("left", r"\1"), ("right", r"\2")]:
        for key, parts in SIDED_PARTS.items():
            for part, pattern in zip(parts, rig.get(key, []), strict=False):
                joints[side + part] = re.sub(r"\{(.*?)\|(.*?)\}", choice, pattern)
    return {part: prefix + name for part, name in joints.items() if name}


def faults(command: str, file: Path, right: dict[str, str]) -> list[str]:
    """What is wrong with `inspect` on one file."""
    run = subprocess.run([command, "inspect", str(file), "--json"], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{file}: {run.stderr.strip() or f'exit status {run.returncode}'}")
    found: dict[str, str] = json.loads(run.stdout).get("humanoid") or {}
    wrong = [part for part in sorted(found | right) if found.get(part) != right.get(part)]
    return [f"{part} is {found.get(part)}, not {right.get(part)}" for part in wrong]


def main(command: str, data: Path) -> int:
    """Checks every file, and returns the exit status."""
    rigs = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    humanoids = {data / file: right_joints(rig) for rig in rigs.values() for file in rig["files"]}
    files = sorted({file for file in data.rglob("*") if file.suffix.lower() in MODEL_SUFFIXES} | humanoids.keys())
    failures = []
    for file in files:
        if found := faults(command, file, humanoids.get(file, {})):
            failures.append((f"{file.relative_to(data)}: wrong parts", len(found), 0))
            print(f"{file.relative_to(data)}:", *found, sep="\n  ")
    print(f"{len(files) - len(failures)} of {len(files)} files are right; {len(humanoids)} are humanoids")
    return settle("humanoids", failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
