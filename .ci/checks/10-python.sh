#!/usr/bin/env bash
# Every Python file is formatted, linted and type-checked.
set -euo pipefail
mapfile -t files < <(git ls-files '*.py')
options=(--no-cache --config .ci/ruff.toml)
ruff format --check "${options[@]}" "${files[@]}"
ruff check "${options[@]}" "${files[@]}"
mypy --strict --scripts-are-modules --cache-dir target/mypy "${files[@]}"
