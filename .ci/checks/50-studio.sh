#!/usr/bin/env bash
# Every sample file opens in the studio, and it draws every mode and each kind of mesh through a software Vulkan driver.
set -euo pipefail
source .ci/install.sh
install_packages mesa-vulkan-drivers libvulkan1 libfontconfig1 fonts-wqy-microhei
VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | tr ' ' :)
export VK_ICD_FILENAMES

target/release/xtask test-studio --samples ../shared/data

studio=$PWD/target/debug/surefoot-studio
pictures=$PWD/target/studio
mkdir -p "$pictures"
cd ../shared/data
while read -r name arguments; do
    echo "$name"
    # shellcheck disable=SC2086
    timeout 300 "$studio" $arguments --time 1 --screenshot "$pictures/$name.png"
done <<'FILES'
gltf       m2m-human/human-base-animations.glb --mode pose
draco      draco-cesium-man/CesiumMan.gltf --world level-recast/undulating.obj
meshopt    meshopt-viverse/mannequin.glb --clip meshopt-viverse/walk.glb
quantised  quantized-robot/RobotExpressive.glb --mode play
vrm0       vrm0-crimsom/Crimsom.vrm --clip fbx-ozz-pab/walk.fbx --mode play
vrm1       vrm1-uv-test/VRMC_materials_mtoon_UV_Animation_Test.vrm --mode pose
fbx        fbx-ozz-pab/arnaud.fbx --clip fbx-ozz-pab/walk.fbx
bvh        bvh-pymo/AV_8Walk_Meredith_HVHA_Rep1.bvh --mode clean
creature   fox/Fox.glb
level      level-kenney-stairs/stairs.glb
FILES
