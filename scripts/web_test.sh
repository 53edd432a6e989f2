#!/usr/bin/env bash
# Plays the page that scripts/web.sh has built, in Chromium: scripts/web_test.sh FOLDER [FOLDER_FOR_SCREENSHOTS]
set -euo pipefail
IRONWILL_PAGE=$(cd "${1:?name the folder of the page}" && pwd)
mkdir -p "${2:-${TMPDIR:-/tmp}/ironwill-screenshots}"
IRONWILL_SCREENSHOTS=$(cd "${2:-${TMPDIR:-/tmp}/ironwill-screenshots}" && pwd)
cd "$(dirname "$0")/.."

# The tests compare the page with the desktop's program.
if [ -z "${IRONWILL:-}" ]; then
    cargo build --locked
    IRONWILL=$(cd "${CARGO_TARGET_DIR:-target}/debug" && pwd)/ironwill
fi
CHROMIUM=${CHROMIUM:-$(command -v chromium)}
export IRONWILL IRONWILL_PAGE IRONWILL_SCREENSHOTS CHROMIUM

cd web
npm ci --silent
node --test-reporter=spec test/page.js
echo "The screenshots are in $IRONWILL_SCREENSHOTS"
