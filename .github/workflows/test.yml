# The README's test command, on each desktop system. `.ci/run` needs samples that are not in the repository.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      CARGO_INCREMENTAL: 0
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest Rust that is supported
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - run: cargo test --workspace --locked
