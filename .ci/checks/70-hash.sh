#!/usr/bin/env bash
# A recorded scene gives one hash at every SIMD width and thread count, in WebAssembly and on aarch64.
set -euo pipefail
source .ci/install.sh
install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
command -v node >/dev/null || install_packages nodejs
SUREFOOT_WASM_TOOLCHAIN=$(rust_for wasm32-unknown-unknown 1.96.0)
export SUREFOOT_WASM_TOOLCHAIN
arm_rust=$(rust_for aarch64-unknown-linux-gnu 1.94.0)

target/release/xtask hash --arm-rust "$arm_rust"
