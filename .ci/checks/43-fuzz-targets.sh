#!/usr/bin/env bash
# The fuzz targets, which have a workspace of their own, are formatted, linted and still build. `fuzz/run` runs them.
set -euo pipefail
cargo fmt --manifest-path fuzz/Cargo.toml --check
# A lint links nothing, so libFuzzer need not be compiled.
CUSTOM_LIBFUZZER_PATH=unused/libfuzzer.a cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target \
    --all-targets -- -D warnings
