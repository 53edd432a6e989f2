#!/usr/bin/env bash
# Lints, tests and packs the VS Code extension, as ironwill.vsix beside this script. It needs Node 20 or later.
set -euo pipefail
cd "$(dirname "$0")"

step() { printf '\n== %s\n' "$*"; "$@"; }

# No package's install script is needed: they serve the signing and publishing of an extension.
step npm ci --ignore-scripts --no-audit --no-fund --loglevel error
step npm run --silent check
step npm run --silent package
