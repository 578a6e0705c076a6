#!/usr/bin/env bash
# What we write passes Khronos's validator, with no error that its source did not have.
set -euo pipefail
cargo build --workspace --locked --example pose_file
npm install --silent --no-audit --no-fund --prefix target/validator gltf-validator@2.0.0-dev.3.10 tsx@4
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

pairs=()
for source in ../shared/data/*/*.{glb,gltf,vrm,fbx,bvh}; do
    copy=$out/$(basename "$(dirname "$source")")-$(basename "$source")
    target/debug/examples/pose_file "$source" "$copy.glb" "$copy.gltf" >/dev/null
    pairs+=("$source" "$copy.glb" "$source" "$copy.gltf")
done
for source in mannequin ../shared/data/{cesium-man,draco-cesium-man,mannequiny,robot-expressive}/*.gl*; do
    copy=$out/bake-$(basename "$source").glb
    target/release/surefoot bake "$source" --clip 0 --seconds 1 -o "$copy" >/dev/null
    pairs+=("$source" "$copy")
done
for source in ../shared/data/{fbx-ozz-pab/arnaud.fbx,vrm0-crimsom/Crimsom.vrm,robot-expressive/RobotExpressive.glb}; do
    copy=$out/merged-$(basename "$source").glb
    target/release/surefoot convert "$source" --clip ../shared/data/fbx-ozz-pab/walk.fbx --in-place -o "$copy" >/dev/null
    pairs+=("$source" "$copy")
done
target/validator/node_modules/.bin/tsx .ci/files/validate.ts "${pairs[@]}"
