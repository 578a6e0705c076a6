#!/usr/bin/env bash
# The benchmarks, which have a workspace of their own, are formatted and linted, and every side gives right answers.
set -euo pipefail
cargo fmt --manifest-path benches/Cargo.toml --check
RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy target/release/xtask bench --check
