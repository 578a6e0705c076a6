#!/usr/bin/env bash
# Chains that have broken other solvers land on their targets, whatever their bones' axes.
set -euo pipefail

status=0
for seed in 1 2 3; do
    python3 ../shared/judge/reach.py target/release/surefoot --seed "$seed" || status=1
done
exit "$status"
