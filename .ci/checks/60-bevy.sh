#!/usr/bin/env bash
# The Bevy plugin is formatted and linted, passes its tests, and walks real characters up stairs.
set -euo pipefail
plugin=(--manifest-path integrations/bevy/Cargo.toml)
scratch=$PWD/integrations/bevy/target/check
mkdir -p "$scratch"

xtask=target/release/xtask
export RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy

cargo fmt "${plugin[@]}" --check
rustfmt --edition 2024 --check integrations/bevy/tests/headless/first_example.rs

cargo build "${plugin[@]}" --all-targets --no-default-features

# This builds every feature, and the example.
"$xtask" test-bevy

for name in human mannequiny; do
    read -r file clip < <(python3 -c '
import json, sys
entry = json.load(open("../shared/judge/cast.json"))[sys.argv[1]]
print(entry["file"], entry["clip"])' "$name")
    target/release/surefoot rig "../shared/data/$file" -o "$scratch/$name.rig.json"
    "$xtask" test-bevy --character "../shared/data/$file" --clip "$clip" --rig "$scratch/$name.rig.json"
done
export SUREFOOT_FIGURES=$scratch/figures.jsonl
"$xtask" test-bevy --character ../shared/data/m2m-human-rm/human-base-animations.glb --clip Sword_Attack_RM --lunge
python3 -m known_failures bevy "$SUREFOOT_FIGURES"
