#!/usr/bin/env bash
# Times the simulation against that of another commit: scripts/against.sh COMMIT
set -euo pipefail
cd "$(dirname "$0")/.."
commit=$(git rev-parse --verify "${1:?name a commit to measure against}^{commit}")

# It has a build folder of its own, since Cargo would take one commit's crates for the other's.
other=${CARGO_TARGET_DIR:-target}/against/$commit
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
cargo build --release --workspace --no-default-features --example lap \
    --manifest-path "$other/Cargo.toml" --target-dir "$other/target"
cargo bench --workspace --no-default-features --bench speed -- "$(cd "$other" && pwd)/target/release/examples/lap"
