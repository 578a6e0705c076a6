"""Checks the rays of every walk in a log that log-rays.sh wrote."""

import re
import sys
from pathlib import Path

MEAN_LIMIT = 6.0
FRAME_LIMIT = 32
LINE = re.compile(r"(?P<character>.+)\trays: mean (?P<mean>[\d.]+), most (?P<most>\d+)")


def main(log: Path) -> int:
    lines = log.read_text().splitlines()
    walks = [walk for line in lines if (walk := LINE.match(line))]
    if not walks or len(walks) < len(lines):
        print(f"only {len(walks)} of {len(lines)} walks reported their rays")
        return 1
    over = [walk for walk in walks if float(walk["mean"]) > MEAN_LIMIT or int(walk["most"]) > FRAME_LIMIT]
    for walk in over:
        print(f"over the limit: {walk.string}")
    mean, most = max(float(walk["mean"]) for walk in walks), max(int(walk["most"]) for walk in walks)
    print(
        f"rays in {len(walks)} walks: worst mean {mean} (limit {MEAN_LIMIT}), worst frame {most} (limit {FRAME_LIMIT})"
    )
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
