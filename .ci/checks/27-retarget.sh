#!/usr/bin/env bash
# Takes arrive on other characters with their contacts kept, from any zero pose, and raw captures come clean.
set -euo pipefail
python3 .ci/judge.py retarget ../shared/judge/retarget.py target/release/surefoot
python3 .ci/checks/27-takes.py target/release/surefoot ../shared
