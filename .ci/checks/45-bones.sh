#!/usr/bin/env bash
# No bake of a sample's clip, and no taking out of its travel, changes the length of a bone.
set -euo pipefail
python3 .ci/files/bone_lengths.py
