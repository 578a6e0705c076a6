#!/usr/bin/env bash
# With the advice on pace, a flat walk or run takes stairs with a person's posture.
set -euo pipefail

status=0
for seed in 1 2 3; do
    python3 .ci/judge.py "stairs, seed $seed" ../shared/judge/stairs.py target/release --seed "$seed" || status=1
done
exit "$status"
