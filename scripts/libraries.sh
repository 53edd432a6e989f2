#!/usr/bin/env bash
# Packs the crates that are published, with the plugin for one Bevy, in a new folder:
#
#   FOLDER/source     a workspace of just those crates, from which to publish
#   FOLDER/unpacked   a workspace of what their packages hold, in which to test
set -euo pipefail
if [[ $# != 2 || ! $1 =~ ^0\.(19|20)$ ]]; then
    echo "Usage: scripts/libraries.sh 0.19|0.20 FOLDER" >&2 && exit 2
fi
bevy=$1
mkdir "$2"
folder=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."

workspace() { printf '[workspace]\nmembers = ["crates/*"]\nresolver = "3"\n\n'; }

mkdir "$folder/source" "$folder/unpacked"
grep -L '^publish = false' crates/*/Cargo.toml | while read -r manifest; do
    for licence in LICENSE-*; do cmp "$licence" "${manifest%/*}/$licence"; done
    git ls-files -z --cached --others --exclude-standard "${manifest%/*}" | tar -c --null -T - | tar -x -C "$folder/source"
done
{ workspace && awk '/^\[/ { is_kept = /^\[workspace\./ } is_kept' Cargo.toml; } >"$folder/source/Cargo.toml"
[ "$bevy" = 0.19 ] || scripts/next_bevy.sh --release >"$folder/source/crates/bevy/Cargo.toml"
# So that every dependency but Bevy's own keeps the version that the game is tested with.
cp Cargo.lock "$folder/source"
cp Cargo.lock "$folder/unpacked"

cd "$folder/source"
cargo package --quiet --workspace --no-verify --target-dir target

cd "$folder/unpacked"
{ workspace && echo '[patch.crates-io]'; } >Cargo.toml
for package in ../source/target/package/*.crate; do
    name=$(basename "${package%-[0-9]*}")
    mkdir -p "crates/$name"
    # Every package has the same old date, by which cargo would take changed files for built.
    tar -xzm -f "$package" -C "crates/$name" --strip-components 1
    echo "$name = { path = \"crates/$name\" }" >>Cargo.toml
done
cargo update --quiet --workspace
