#!/usr/bin/env bash
# The runtime, the C library and the command type-check for Windows and macOS, and the C library runs under Wine.
set -euo pipefail
source .ci/install.sh

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    rust=$(rust_for "$target" 1.95.0)
    # The file readers bundle C, which needs each system's own headers, and of which a type-check needs nothing.
    TARGET_CC=true TARGET_CXX=true TARGET_AR=$PWD/.ci/empty-archive CRATE_CC_NO_DEFAULTS=1 RUSTC=$rust/rustc \
        "$rust/cargo" check --locked --target-dir target/platforms --target "$target" \
        --package surefoot-c --package surefoot-cli
done

install_packages clang cmake gcc-mingw-w64-x86-64-win32 wine wine64
rustup target add x86_64-pc-windows-gnu
# This lints the C library too, without the features that the shared build gives the runtime.
RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy target/release/xtask test-windows
