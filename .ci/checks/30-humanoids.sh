#!/usr/bin/env bash
# Every sample model passes `inspect`, and each humanoid among them has the right joints.
set -euo pipefail
python3 .ci/checks/30-humanoids.py target/release/surefoot ../shared/data
