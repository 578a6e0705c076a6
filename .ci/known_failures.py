"""Holds a check's results against known-failures.txt. As a program, it takes a group and a file of JSON lines."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

LIST = Path(__file__).with_name("known-failures.txt")
# A case, its figure, and the most that the figure may be.
Result = tuple[str, float, float]


def listed(group: str) -> dict[str, tuple[float, float]]:
    """The limit and the figure of each known failure in a group."""
    lines = (line for line in LIST.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#"))
    rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    return {case: (float(limit), float(figure)) for own, case, limit, figure in rows if own == group}


def settle(group: str, failures: Iterable[tuple[str, float, float | None]]) -> int:
    """Takes every failing case of a group, with its figure and, if known, its limit. Returns the exit status."""
    known, faults = listed(group), []
    for case, figure, limit in failures:
        row = f"{group} | {case} | {'LIMIT' if limit is None else f'{limit:g}'} | {figure:g}"
        if case not in known:
            faults.append(f"fails, and is not listed: {row}")
            continue
        listed_limit, worst = known.pop(case)
        if limit is not None and f"{limit:g}" != f"{listed_limit:g}":
            faults.append(f"is listed with another limit: {row}")
        elif not min(listed_limit, worst) <= figure <= max(listed_limit, worst):
            faults.append(f"is worse than the listed {worst:g}: {row}")
        else:
            print(f"known failure: {group} | {case} | {listed_limit:g} | {figure:g}", flush=True)
    faults += [f"is listed, but no longer fails: {group} | {case}" for case in known]
    for fault in faults:
        print(f"{LIST.name}: {fault}", file=sys.stderr)
    return int(bool(faults))


def conclude(group: str, results: Iterable[Result]) -> int:
    """Prints every case of a group, and returns the exit status."""
    failures = []
    for case, figure, limit in results:
        passed = figure <= limit
        print(f"{'ok  ' if passed else 'FAIL'} {figure:8.2g} of {limit:<6.2g} {case}", flush=True)
        if not passed:
            failures.append((case, figure, limit))
    return settle(group, failures)


if __name__ == "__main__":
    sys.exit(conclude(sys.argv[1], map(json.loads, Path(sys.argv[2]).read_text(encoding="utf-8").splitlines())))
