#!/usr/bin/env bash
# Real characters walk over generated ground within the judge's limits, and on few enough rays.
set -euo pipefail
export SUREFOOT=$PWD/target/release/surefoot RAYS_LOG=$PWD/target/rays.log
: >"$RAYS_LOG"

status=0
for seed in 1 2 3; do
    python3 .ci/judge.py "walk, seed $seed" ../shared/judge/walk.py .ci/log-rays.sh --seed "$seed" || status=1
done
python3 .ci/ray_limits.py "$RAYS_LOG" || status=1
exit "$status"
