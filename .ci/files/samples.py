"""What the checks of file formats share."""

import importlib
import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Report = dict[str, Any]

DATA = Path("../shared/data")
POSE_FILE = "target/debug/examples/pose_file"

sys.path.append("../shared/judge")
Character: Any = importlib.import_module("character").Character


def models() -> list[Path]:
    """Every sample but the OBJ levels."""
    return sorted(path for path in DATA.glob("*/*") if path.suffix in (".glb", ".gltf", ".vrm", ".fbx", ".bvh"))


def posed(*arguments: str | Path) -> Report:
    """The report of the `pose_file` example."""
    return dict(json.loads(subprocess.run([POSE_FILE, *arguments], check=True, stdout=subprocess.PIPE).stdout))


def conclude(results: Iterable[tuple[str, float, float]]) -> None:
    """Prints each case with its figure and its limit, and exits with 1 if any is over."""
    failed = False
    for case, figure, limit in results:
        passed = figure <= limit
        failed |= not passed
        print(f"{'ok  ' if passed else 'FAIL'} {figure:8.1e} of {limit:.0e}  {case}", flush=True)
    sys.exit(int(failed))
