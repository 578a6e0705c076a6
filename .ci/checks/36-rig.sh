#!/usr/bin/env bash
# Hands, gaze and the whole rig pass their tests on real characters too, and print what they measured.
set -euo pipefail
data=$PWD/../shared/data
export SUREFOOT_CAST="human,$data/m2m-human/human-base-animations.glb,Idle_Loop,Walk_Loop
mannequiny,$data/mannequiny/mannequiny-0.3.0.glb,idle,walk"
cargo test --workspace --locked --test rig -- --nocapture
