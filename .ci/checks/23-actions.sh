#!/usr/bin/env bash
# Clips that are no walk, such as an attack or a captured take, come to no harm.
set -euo pipefail
python3 .ci/judge.py actions ../shared/judge/actions.py target/release/surefoot
