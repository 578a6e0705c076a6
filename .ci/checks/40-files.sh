#!/usr/bin/env bash
# Every sample opens, is posed as the judge poses it, survives saving, and is refused when cut short.
set -euo pipefail
cargo build --workspace --locked --example pose_file
python3 .ci/files/read_samples.py
