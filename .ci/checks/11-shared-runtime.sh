#!/usr/bin/env bash
# The command and the studio ask the same features of all that the runtime is built from, so they share one build of it.
# Where they differ, ask for the feature in crates/surefoot-stage/Cargo.toml.
set -euo pipefail

# The lines under the runtime in a package's tree, each with its features.
runtime_in() {
    cargo tree --locked --package "$1" --edges normal,build --no-dedupe --prefix depth --format ' {p} {f}' |
        awk '$2 == "surefoot" && $1 == 1 { inside = 1; print; next } $1 <= 1 { inside = 0 } inside' | grep .
}

command=$(runtime_in surefoot-cli)
diff <(echo "$command") <(runtime_in surefoot-studio)
