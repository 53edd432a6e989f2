#!/usr/bin/env bash
# Checks the browser's build without a browser. Rust must have the target wasm32-unknown-unknown.
# Give it the desktop's hashes: cargo run -p ironwill-sim --example hashes | scripts/browser.sh
set -euo pipefail
cd "$(dirname "$0")/.."
expected=$(cat)

(cd web && npm ci --silent && npm run --silent check)

# Nothing here need be quick to run.
flags=(--locked --target wasm32-unknown-unknown --config profile.dev.opt-level=0 --config profile.dev.incremental=false)
for crate in engine map mind rules; do
    flags+=(--config "profile.dev.package.ironwill-$crate.opt-level=0")
done

cargo build "${flags[@]}" -p ironwill-sim --example hashes
found=$(node web/test/hashes.js "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/debug/examples/hashes.wasm")
diff <(echo "$expected") <(echo "$found")
echo "The hashes of $(echo "$found" | wc -l) games are the same in WebAssembly."

cargo check "${flags[@]}" -p ironwill -p ironwill-unpack
