#!/usr/bin/env bash
# The benchmarks, which have a workspace of their own, are formatted and linted, and every side gives right answers.
set -euo pipefail
cargo xtask bench --check
cargo fmt --manifest-path benches/Cargo.toml --check
RUSTC_BOOTSTRAP=1 cargo clippy --manifest-path benches/Cargo.toml --target-dir target/benches -- -D warnings
