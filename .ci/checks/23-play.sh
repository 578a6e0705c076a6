#!/usr/bin/env bash
# Real characters are steered as a player would, on a level floor and among stairs, walls and ledges.
set -euo pipefail
python3 .ci/judge.py play ../shared/judge/play.py target/release
