#!/usr/bin/env bash
# Times the simulation against that of another commit: scripts/against.sh COMMIT
set -euo pipefail
cd "$(dirname "$0")/.."
commit=$(git rev-parse --verify "${1:?name a commit to measure against}^{commit}")

# Beside the build, so that a second run compiles nothing.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
other=$CARGO_TARGET_DIR/against/$commit
mkdir -p "$other"
git archive "$commit" | tar -x -C "$other"

lap=$other/crates/sim/examples/lap
mkdir -p "$lap"
cp -p crates/sim/benches/support/{lap,ticks}.rs "$lap"
[ -f "$lap/main.rs" ] || cat >"$lap/main.rs" <<'END'
//! One timed run.
mod lap;
mod ticks;
fn main() -> Result<(), Box<dyn std::error::Error>> {
    lap::answer()
}
END
cargo build --release --workspace --no-default-features --manifest-path "$other/Cargo.toml" --example lap
cp "$CARGO_TARGET_DIR/release/examples/lap" "$other/lap"
cargo bench --workspace --no-default-features --bench speed -- "$(realpath "$other/lap")"
