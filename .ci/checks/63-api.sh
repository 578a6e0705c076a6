#!/usr/bin/env bash
# The public API of the crates and of the npm package is as the listings in api/ have it.
set -euo pipefail
target/release/xtask api --check
