#!/usr/bin/env bash
# The feet hold up on a scripted walk when they are told only the pose.
set -euo pipefail

status=0
for character in human mannequiny; do
    python3 .ci/judge.py "live $character" ../shared/judge/walk.py target/release/surefoot \
        --slack 2 --flag=--live --only "$character" || status=1
done
exit "$status"
