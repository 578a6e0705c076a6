#!/usr/bin/env bash
# The Godot add-on is formatted and linted, passes its tests in a game and in the editor, and climbs stairs.
set -euo pipefail
source .ci/install.sh
install_packages zip unzip
GODOT=${GODOT:-$(../shared/tools/get-godot "${XDG_CACHE_HOME:-$HOME/.cache}/surefoot/godot")}
export GODOT RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy

cargo fmt --manifest-path integrations/godot/Cargo.toml --check
scripts=(integrations/godot/{demo,tests})
gdformat --check "${scripts[@]}"
gdlint "${scripts[@]}"

# A script with an error leaves Godot running.
timeout 40m target/release/xtask test-godot
"$GODOT" --headless --path target/godot-tests --fixed-fps 60 --quit-after 2000 bench.tscn
python3 .ci/checks/64-godot.py target/release ../shared target/godot-tests
