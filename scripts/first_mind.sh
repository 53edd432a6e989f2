#!/usr/bin/env bash
# Follows "A first mind" in the plugin's guide, in a new folder outside the checkout, and builds FOLDER/farm.
# The plugin comes by git from a copy of the files as they are now. Where there is Xvfb, the game also runs for a while.
set -euo pipefail
if [[ $# != 2 || ! $1 =~ ^0\.(19|20)$ ]]; then
    echo "Usage: scripts/first_mind.sh 0.19|0.20 FOLDER" >&2 && exit 2
fi
bevy=$1
mkdir "$2"
folder=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."
checkout=$PWD
# There, `cargo new` would add the project to the workspace.
[[ $folder != "$checkout"/* ]] || { rmdir "$folder" && echo "The folder must be outside the checkout." >&2 && exit 2; }

# The first block of code in that language under the heading.
block() {
    sed -n '/^## A first mind/,$p' "$checkout/crates/bevy/README.md" |
        awk -v fence="\`\`\`$1" '/^```$/ && seen == 1 { seen = 2 } seen == 1; !seen && index($0, fence) == 1 { seen = 1 }' | grep ''
}

mkdir "$folder/repository"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$folder/repository"
git -C "$folder/repository" init --quiet
git -C "$folder/repository" add .
git -C "$folder/repository" -c user.name=Ironwill -c user.email= -c commit.gpgsign=false commit --quiet -m "Copy the checkout"

commands=$(block sh)
commands=${commands//URL/\"file://\$folder/repository\"}
rust_version=()
if [ "$bevy" = 0.20 ]; then
    commands=${commands//bevy@0.19/bevy@0.20}
    commands=${commands//add bevy_ironwill /add bevy_ironwill_0_20 }
    # It asks for Rust 1.97.1, but builds with the game's.
    rust_version=(--ignore-rust-version)
fi
cd "$folder"
CARGO_TERM_QUIET=true eval "$commands"
mkdir assets
block ron >assets/farmer.mind.ron
block rust >src/main.rs

# With the versions of the plugin's tests, and the features that their proptest turns on, both share a build of Bevy.
cargo add --quiet proptest --no-default-features --features std
cp "$checkout/Cargo.lock" .
versions=$(cargo tree --quiet --prefix none | grep -oE '^bevy_ecs v0\.[0-9]+' | sort -u)
[ "$versions" = "bevy_ecs v$bevy" ] || { echo "The project should have only Bevy $bevy, but has $versions." >&2 && exit 1; }
cargo build "${rust_version[@]}"

command -v xvfb-run >/dev/null || exit 0
status=0
xvfb-run -a -s "-screen 0 1280x720x24" timeout 30 cargo run --quiet "${rust_version[@]}" >log 2>&1 || status=$?
# 124 says that it was still running.
if [ $status != 124 ] || ! grep -q 'Creating new window' log || grep -qE 'ERROR|panicked' log; then
    cat log && echo "The farm did not run cleanly for 30 seconds." >&2 && exit 1
fi
