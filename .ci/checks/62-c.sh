#!/usr/bin/env bash
# The C header is current, the C sources are formatted, and the installed package works for C and C++ hosts.
set -euo pipefail
source .ci/install.sh
install_packages clang clang-format cmake valgrind
git ls-files -z 'crates/surefoot-c/*'.{c,cpp,h} ':!crates/surefoot-c/include' | xargs -0 clang-format --dry-run -Werror
target/release/xtask test-c
