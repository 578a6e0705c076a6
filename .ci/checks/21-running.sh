#!/usr/bin/env bash
# The feet hold up when they are told only the pose, and on stairs at a clip's full speed.
set -euo pipefail
judge() { python3 .ci/judge.py "$1" ../shared/judge/walk.py target/release/surefoot --slack 2 "${@:2}"; }

status=0
judge "live human" --flag=--live --only human || status=1
judge "live mannequiny" --flag=--live --only mannequiny || status=1
judge "full speed" --full-speed --only stairs || status=1
exit "$status"
