"""Holds the figures that the web tests left against their limits."""

import json
import sys
from pathlib import Path

from known_failures import conclude

FIGURES = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
sys.exit(conclude("web", FIGURES))
