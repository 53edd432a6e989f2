#!/usr/bin/env bash
# Type-checks the whole program for Windows and macOS. Rust must have their targets.
set -euo pipefail
cd "$(dirname "$0")/.."

# A type check needs no object code, so there are stand-ins for each target's C compiler and archiver.
for target in x86_64_pc_windows_msvc aarch64_apple_darwin; do
    export "CC_$target=true" "AR_$target=$PWD/scripts/empty_archive.sh"
done
cargo check --locked --config profile.dev.opt-level=0 --target x86_64-pc-windows-msvc --target aarch64-apple-darwin
