#!/usr/bin/env bash
# A recorded scene gives one hash at every SIMD width and thread count, in WebAssembly and on aarch64.
set -euo pipefail
source .ci/install.sh
install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
command -v node >/dev/null || install_packages nodejs
wasm_rust=$(rust_for wasm32-unknown-unknown 1.96.0)
arm_rust=$(rust_for aarch64-unknown-linux-gnu 1.94.0)

cargo fmt --manifest-path replay/Cargo.toml --check
cargo clippy --manifest-path replay/Cargo.toml --target-dir target/replay -- -D warnings
cargo xtask hash --wasm-rust "$wasm_rust" --arm-rust "$arm_rust"
