# What the checks use to install their tools. Source it from the top of the repository.

# Installs whichever of these Debian packages are missing.
install_packages() {
    local missing=() as_root=
    for package in "$@"; do
        dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=sudo
    # Two checks may install at once, and apt would refuse the second.
    flock target/apt.lock $as_root apt-get update -qq
    flock target/apt.lock $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the folder of a cargo and rustc that can build for the target $1: ours if rustup can add the target, or else
# conda-forge's, of version $2.
rust_for() (
    # Two checks may ask at once, and the second must not find half a toolchain.
    exec 9>target/rust.lock
    flock 9
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/surefoot/rust-$2-$1
    if [ ! -x "$folder/bin/cargo" ] && timeout 60 rustup target add "$1" >/dev/null 2>&1; then
        dirname "$(rustup which cargo)"
        return
    fi
    [ -x "$folder/bin/cargo" ] ||
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "rust=$2" "rust-std-$1=$2" >&2
    echo "$folder/bin"
)
