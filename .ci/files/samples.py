"""What the checks of file formats share."""

import importlib
import json
import subprocess
import sys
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
