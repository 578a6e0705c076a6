"""Runs a judge that prints a row for each case, and holds the figures that fail against known-failures.txt.

    python3 .ci/judge.py "walk, seed 2" ../shared/judge/walk.py target/release/surefoot --seed 2

The first argument is the group in that list. A case is a row's name and a column's, as in `human/stairs: sink_mm`.
"""

import math
import re
import subprocess
import sys

from known_failures import settle

SUMMARY = re.compile(r"(?P<passed>\d+) of (?P<all>\d+) ")
CRASH = re.compile(r"(?P<name>\S.*?/.*?):? *failed: ")
# A judge with no table prints only what fails, as in `human/Roll/flat: moved_mm 80, torn_mm 3`.
SENTENCE = re.compile(r"(?P<name>\S.*/.*): (?P<figures>\S+ \S+(, \S+ \S+)*)$")
TABLE_ROW = re.compile(r"(?P<name>\S+/\S+) (?P<cells>.*!.*)")
# A figure, or a count with its worst figure in brackets. `!` marks one that is past its limit.
CELL = re.compile(r"(?:\d+ \()?([^\s!()]+)\)?(!?)")


def failing_figures(row: str, header: str) -> dict[str, float]:
    if crash := CRASH.match(row):
        return {f"{crash['name']}: failed": math.inf}
    if sentence := SENTENCE.match(row):
        pairs = (figure.split() for figure in sentence["figures"].split(", "))
        return {f"{sentence['name']}: {key}": float(figure) for key, figure in pairs}
    if table_row := TABLE_ROW.match(row):
        cells = CELL.findall(table_row["cells"])
        columns = zip(header.strip().split(maxsplit=len(cells) - 1), cells, strict=True)
        return {f"{table_row['name']}: {column}": float(figure) for column, (figure, mark) in columns if mark}
    return {}


def main(group: str, command: list[str]) -> int:
    lines = subprocess.run([sys.executable, *command], stdout=subprocess.PIPE, text=True).stdout.splitlines()
    print(group, *lines, sep="\n", flush=True)
    summary = SUMMARY.match(lines[-1]) if lines else None
    if not summary or not int(summary["all"]):
        sys.exit("the judge stopped early, or had no cases")
    rows = [figures for line in lines if (figures := failing_figures(line, lines[0]))]
    if len(rows) != int(summary["all"]) - int(summary["passed"]):
        sys.exit(f"{len(rows)} failing rows were read, which is not the judge's count")
    return settle(group, ((case, figure, None) for row in rows for case, figure in row.items()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
