#!/usr/bin/env bash
# Checks what can be checked of the browser, Windows and macOS on this machine. Rust must have their three targets.
# Give it the desktop's hashes: cargo run -p ironwill-sim --example hashes | scripts/platforms.sh
set -euo pipefail
cd "$(dirname "$0")/.."
expected=$(cat)

(cd web && npm ci --silent && npm run --silent check)

# Nothing here need be quick to run, and build scripts and macros are then shared between the targets.
export CARGO_PROFILE_DEV_OPT_LEVEL=0
unoptimised=(--config profile.dev.package.ironwill-sim.opt-level=0 --config profile.dev.package.ironwill-mind.opt-level=0)

cargo build --locked "${unoptimised[@]}" --target wasm32-unknown-unknown -p ironwill-sim --example hashes
found=$(node web/test/hashes.js "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/debug/examples/hashes.wasm")
diff <(echo "$expected") <(echo "$found")
echo "The hashes of $(echo "$found" | wc -l) games are the same in WebAssembly."

# A type check needs no object code, so there are stand-ins for each target's C compiler and archiver.
for target in x86_64_pc_windows_msvc aarch64_apple_darwin; do
    export "CC_$target=true" "AR_$target=$PWD/scripts/empty_archive.sh"
done
cargo check --locked "${unoptimised[@]}" --target x86_64-pc-windows-msvc --target aarch64-apple-darwin
# By itself, or it would get the desktop's features of Bevy.
cargo check --locked "${unoptimised[@]}" --target wasm32-unknown-unknown -p ironwill -p ironwill-unpack
