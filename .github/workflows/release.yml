# On a tag, builds the three desktop archives and Python wheels, the web page and the VS Code extension,
# and attaches them to a draft of a release.
name: release

on:
  push:
    tags: ["v*"]

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        include:
          # A program needs the glibc that it was built with, so that of Ubuntu 22.04 is used, whatever the runner has.
          - os: ubuntu-latest
            container: buildpack-deps:jammy
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: dtolnay/rust-toolchain@stable
      - run: scripts/release.sh dist
      - name: Install pip, which the container lacks
        if: matrix.container
        run: |
          apt-get update && apt-get install -y python3-venv
          python3 -m venv "$RUNNER_TEMP/venv"
          echo "$RUNNER_TEMP/venv/bin" >>"$GITHUB_PATH"
      - run: scripts/wheel.sh dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: cargo install wasm-bindgen-cli --version "$(cargo pkgid wasm-bindgen | cut -d@ -f2)"
      - run: cargo install mdbook --locked --version '^0.5'
      - run: scripts/web.sh ironwill-web
      - run: mkdir dist && tar -czf "dist/ironwill-$GITHUB_REF_NAME-web.tar.gz" ironwill-web
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist/*

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: editors/vscode/check.sh
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editors/vscode/ironwill.vsix

  publish:
    needs: [desktop, page, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
