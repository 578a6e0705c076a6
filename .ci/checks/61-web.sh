#!/usr/bin/env bash
# The npm package, packed and installed, works in Node and in Chromium, with real characters too.
set -euo pipefail
source .ci/install.sh
install_packages chromium
SUREFOOT_WASM_TOOLCHAIN=$(rust_for wasm32-unknown-unknown 1.96.0)
export SUREFOOT_WASM_TOOLCHAIN SUREFOOT=$PWD/target/release/surefoot
# The tests start in a new project, so nothing is left of an earlier run.
export SUREFOOT_FIGURES=$PWD/target/web/project/figures.jsonl

target/release/xtask test-web \
    --character ../shared/data/m2m-human/human-base-animations.glb Walk_Loop \
    --character ../shared/data/mannequiny/mannequiny-0.3.0.glb walk \
    --lunge ../shared/data/m2m-human-rm/human-base-animations.glb Sword_Attack_RM \
    --steer ../shared/data/kaykit-knight/Knight.glb \
    --vrm ../shared/data/vrm0-crimsom/Crimsom.vrm \
    --vrm ../shared/data/vrm1-uv-test/VRMC_materials_mtoon_UV_Animation_Test.vrm
python3 .ci/checks/61-web.py target/web/project ../shared >>"$SUREFOOT_FIGURES"
python3 -m known_failures web "$SUREFOOT_FIGURES"
npm run --silent --prefix crates/surefoot-web/package lint
# The workspace's own lint leaves this program out. The flags are those that it was just built with.
RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/rustc-with-clippy cargo build --locked --package xtask --bin web-bindgen \
    --features wasm-bindgen-cli-support --target-dir target/web/bindgen
