#!/usr/bin/env bash
# Clips with root motion are warped to their goals and climb stairs, and one forward walk serves for strafing.
set -euo pipefail
python3 .ci/checks/26-root-motion.py target/release ../shared
