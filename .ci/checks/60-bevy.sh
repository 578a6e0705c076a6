#!/usr/bin/env bash
# The Bevy plugin is formatted and linted, passes its tests, and walks real characters up stairs.
set -euo pipefail
plugin=(--manifest-path integrations/bevy/Cargo.toml)
scratch=$PWD/integrations/bevy/target/check
mkdir -p "$scratch"

# The runtime's conversions, which no default feature builds.
conversions=(--package surefoot --lib --features "glam-0_32,glam-0_33,glam-0_34,mint-0_5" --locked)
cargo clippy "${conversions[@]}" --profile test -- -D warnings
cargo test "${conversions[@]}" --config 'profile.dev.package.surefoot.opt-level=0' math::convert

cargo fmt "${plugin[@]}" --check
rustfmt --edition 2024 --check integrations/bevy/tests/headless/first_example.rs

# `cargo clippy` would go through all of Bevy a second time, so clippy runs as the compiler of the tests' own build.
printf '#!/bin/sh\nexec clippy-driver "$@" -D warnings\n' >"$scratch/clippy"
chmod +x "$scratch/clippy"
export RUSTC_WORKSPACE_WRAPPER=$scratch/clippy
cargo build "${plugin[@]}" --all-targets --no-default-features

# This builds every feature, and the example.
cargo xtask test-bevy

for name in human mannequiny; do
    read -r file clip < <(python3 -c '
import json, sys
entry = json.load(open("../shared/judge/cast.json"))[sys.argv[1]]
print(entry["file"], entry["clip"])' "$name")
    target/release/surefoot rig "../shared/data/$file" -o "$scratch/$name.rig.json"
    cargo xtask test-bevy --character "../shared/data/$file" --clip "$clip" --rig "$scratch/$name.rig.json"
done
