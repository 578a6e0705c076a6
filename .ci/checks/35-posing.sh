#!/usr/bin/env bash
# On real characters: pins hold, a hand reaches the floor, and a pose fits them all. Then the commands run on each.
set -euo pipefail
surefoot=$PWD/target/release/surefoot
files=()
for name in human mannequiny robot; do
    file=$(python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]]["file"])' "$name" <../shared/judge/cast.json)
    files+=("$(realpath "../shared/data/$file")")
done

POSING_CHARACTERS=$(IFS=:; echo "${files[*]}") \
    cargo test --workspace --locked --test posing promises -- --nocapture --test-threads 1

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
for file in "${files[@]}"; do
    "$surefoot" pose "$file" --clip 0 --drop --pin leftFoot --pin rightFoot -o a.json
    "$surefoot" pose "$file" --from a.json --move hips=0,-0.1,0 --hand left=fist -o b.json
    "$surefoot" pose "$file" --from b.json -o b.glb
    "$surefoot" tween "$file" a.json@0 b.json@0.4 -o move.glb
    "$surefoot" pose move.glb --clip tween --time 0.2 -o middle.png
done
