#!/usr/bin/env bash
# The benchmarks, which have a workspace of their own, are formatted and linted, and every side gives right answers.
set -euo pipefail
RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy target/release/xtask bench --check
# The manifest names peers that the line above fetches.
cargo fmt --manifest-path benches/Cargo.toml --check
