#!/usr/bin/env bash
# The workspace packs, and each published crate holds its licences, its readme and every file that it compiles in.
# `cargo xtask test-install` builds from the packages, which takes minutes.
set -euo pipefail
cargo package --workspace --no-verify --allow-dirty --locked --quiet

fail() {
    echo "$crate: $1" >&2
    exit 1
}

for crate in crates/* integrations/bevy; do
    manifest=$crate/Cargo.toml
    if grep -E '^surefoot-(stage|mannequin) = ' "$manifest" | grep -v 'version = "='; then
        fail "an internal crate is not pinned with ="
    fi
    if grep -q '^publish = false' "$manifest"; then continue; fi
    for key in description keywords categories license readme rust-version; do
        grep -q "^${key}[ .]" "$manifest" || fail "its manifest has no $key"
    done
    for licence in LICENSE-*; do
        cmp "$licence" "$crate/$licence"
    done

    packed=$(cargo package --list --allow-dirty --quiet --manifest-path "$manifest")
    # A file that only a doctest includes is not needed for a build.
    included=$(git grep --untracked -l -E 'include(_str|_bytes)?!' "$crate/src" | while read -r source; do
        sed -n -E '/^#\[cfg\(doctest\)\]/,+1d; s/.*include(_str|_bytes)?!\("([^"]*)"\).*/\2/p' "$source" |
            xargs -r -I{} realpath -m --relative-to="$crate" "$(dirname "$source")/{}"
    done || true)
    for file in LICENSE-* README.md $included $(cd "$crate" && git ls-files build.rs src); do
        grep -qxF "$file" <<<"$packed" || fail "its package lacks $file"
    done
done
