# Runs the checks on each pull request, and on main.
name: checks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, .ci/long platforms]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The snapshots of the libraries' exports and clippy's lints are those of this version.
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: rustfmt, clippy
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.command }}
