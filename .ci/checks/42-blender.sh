#!/usr/bin/env bash
# Blender imports our bakes, as glTF and as BVH, with their joints where we put them.
set -euo pipefail
source .ci/install.sh
install_packages blender python3-numpy
cargo build --workspace --locked --example pose_file
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# Blender plays a file's first clip, so each bake is saved again with no other.
keep() {
    target/debug/examples/pose_file "$2" --clip "$3" "$out/$1.glb" "$out/$1.bvh" >/dev/null
}
bake() {
    target/release/surefoot bake "$2" --clip "$3" --path "0,0,0 2,0,2" --fps 60 --name baked -o "$out/bake.glb" >/dev/null
    keep "$1" "$out/bake.glb" "$out/bake.glb#baked"
    rm "$out/bake.glb"
}
data=../shared/data
bake mannequin mannequin walk
bake cesium-man $data/cesium-man/CesiumMan.glb 0
bake mannequiny $data/mannequiny/mannequiny-0.3.0.glb walk
keep arnaud $data/fbx-ozz-pab/arnaud.fbx $data/fbx-ozz-pab/walk.fbx

# Blender takes the first Python on the path for its own, so it is given the system's.
PATH=/usr/bin:/bin "$(command -v blender)" --background --factory-startup --python-exit-code 1 \
    --python .ci/files/import_in_blender.py -- "$out"/* | grep -E '^(ok|FAIL)'
