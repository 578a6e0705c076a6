#!/usr/bin/env bash
# The benchmarks, which have a workspace of their own, are formatted, linted and still build.
set -euo pipefail
cargo fmt --manifest-path benches/Cargo.toml --check
cargo clippy --manifest-path benches/Cargo.toml --target-dir target --all-targets -- -D warnings
