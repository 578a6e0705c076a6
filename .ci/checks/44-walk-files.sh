#!/usr/bin/env bash
# Compressed twins bake alike, and FBX, retargeted and captured clips cross stairs and rough ground.
set -euo pipefail
python3 .ci/files/walk_samples.py
